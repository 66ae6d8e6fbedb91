import createClient from "openapi-fetch";
import { parseExactly } from "./json";
import type { components, paths } from "./schema";

export type Shapes = components["schemas"];
export type Json = Record<string, unknown>;

export class ApiError extends Error {
  constructor(
    readonly code: string,
    message: string,
    readonly status = 0,
  ) {
    super(message);
  }
}

let bearer: { token: string; renew?: () => Promise<string> } | undefined;

/** For a page inside another site, to which the browser sends no cookie. */
export function signInWith(token: string, renew?: () => Promise<string>) {
  bearer = { token, renew };
}

export function usesAToken(): boolean {
  return bearer !== undefined;
}

export function signInAgain() {
  const here = location.pathname + location.search;
  location.assign(`/auth/sign-in?${new URLSearchParams({ next: here })}`);
}

/** Like `fetch`, signed in. A reply that is no success is thrown as an `ApiError`. */
export async function send(request: Request): Promise<Response> {
  let reply = await sendOnce(bearer?.renew ? request.clone() : request);
  if (reply.status === 401 && bearer?.renew) {
    bearer.token = await bearer.renew();
    reply = await sendOnce(request);
  }
  if (!reply.ok) throw await refusalOf(reply);
  const exactly = async () => parseExactly(await reply.text());
  return Object.assign(reply, { json: exactly });
}

function sendOnce(request: Request): Promise<Response> {
  if (bearer) request.headers.set("Authorization", `Bearer ${bearer.token}`);
  return fetch(request).catch((failure) => {
    if (request.signal.aborted) throw failure;
    throw new ApiError("unreachable", "The server cannot be reached. Check your connection.");
  });
}

async function refusalOf(reply: Response): Promise<ApiError> {
  const body: Partial<Shapes["Result"]> = await reply.json().catch(() => ({}));
  const away = `The server did not answer properly (${reply.status}). Try again in a moment.`;
  const fromAProxy = { code: "unreachable", message: away };
  const { code, message } = body.error ?? fromAProxy;
  return new ApiError(code, message, reply.status);
}

export const api = createClient<paths>({ fetch: send });

/** The body of a reply: `await got(api.GET("/api/me"))`. */
export async function got<T>(request: Promise<{ data?: T }>): Promise<T> {
  return (await request).data as T;
}

/** For `Idempotency-Key`. `crypto.randomUUID` is missing on a page that came over plain HTTP. */
export function newKey(): string {
  return crypto.getRandomValues(new Uint32Array(4)).join("-");
}

export function isSignedOut(error: unknown): boolean {
  return error instanceof ApiError && error.status === 401;
}
