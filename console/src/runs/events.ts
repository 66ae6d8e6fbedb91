import { ApiError, type Shapes, send } from "@/api/client";
import { parseExactly } from "@/api/json";
import { pathOf } from "@/ui/links";

export type RunEvent = { id?: string } & (
  | { type: "started"; data: { path: string; kind: string; name: string } }
  | { type: "finished"; data: { path: string; status: string } }
  | { type: "text"; data: { path: string; text: string } }
  | { type: "progress"; data: { what: string; done?: number; total?: number } }
  | { type: "result" | "failure"; data: Shapes["Result"] }
);

/** The server gives a sign of life every ten seconds. */
const SILENCE_MS = 35_000;

/** A run's events after one of them, in the batches in which they come, until the stream ends. */
export async function readEvents(
  run: string,
  after: string | undefined,
  signal: AbortSignal,
  hear: (events: RunEvent[]) => void,
) {
  const headers: HeadersInit = after ? { "Last-Event-ID": after } : {};
  const reply = await send(new Request(pathOf("api", "runs", run, "events"), { headers, signal }));
  if (!reply.body) throw new ApiError("unreachable", "The server sent nothing.");
  const reader = reply.body.pipeThrough(new TextDecoderStream()).getReader();
  for (let rest = ""; ; ) {
    const silence = setTimeout(() => reader.cancel(), SILENCE_MS);
    const { done, value } = await reader.read().finally(() => clearTimeout(silence));
    if (done) return;
    const blocks = (rest + value).split("\n\n");
    rest = blocks.pop() ?? "";
    hear(blocks.flatMap(eventIn));
  }
}

function eventIn(block: string): RunEvent[] {
  const lines = [...block.matchAll(/^(\w+): (.*)$/gm)];
  const { id, event, data } = Object.fromEntries(lines.map(([, name, value]) => [name, value]));
  return event && data ? [{ id, type: event, data: parseExactly(data) } as RunEvent] : [];
}
