import { ApiError, api, isSignedOut, send, signInWith } from "@/api/client";
import { ask } from "./channel";

const copies = new WeakMap<Request, Request>();

export async function signInAsTheHostsUser(): Promise<true> {
  const { token } = await ask({ type: "token" });
  // Without one, a browser on the same site would send the console's cookie, as another user.
  if (typeof token !== "string" || !token.trim()) throw notSignedIn();
  signInWith(token.trim());
  return true;
}

function notSignedIn() {
  return new ApiError("unauthenticated", "This site has not signed you in. Reload the page.");
}

// A request whose token has expired is sent once more, with the one that the host gives now.
api.use({
  onRequest: ({ request }) => void copies.set(request, request.clone()),
  async onError({ request, error }) {
    if (!isSignedOut(error)) return;
    await signInAsTheHostsUser();
    return send(copies.get(request) as Request).catch((again) => {
      throw isSignedOut(again) ? notSignedIn() : again;
    });
  },
});
