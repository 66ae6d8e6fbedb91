import { labelOf } from "@/ui/words";
import type { RunEvent } from "./events";

type Step = { path: string; kind: string; name: string };

export type Progress = {
  /** The steps under way, the outermost first. */
  open: Step[];
  /** What a model is saying, or said last, and in which step. */
  speech?: { path: string; text: string; by?: string };
  count?: { what: string; done?: number; total?: number };
  hasBegun: boolean;
};

export const NOT_BEGUN: Progress = { open: [], hasBegun: false };

export function after(progress: Progress, event: RunEvent): Progress {
  const { open, speech } = progress;
  switch (event.type) {
    case "started":
      return { ...progress, hasBegun: true, open: [...open, event.data] };
    case "finished": {
      const { path, status } = event.data;
      const wasCutShort = speech?.path === path && status === "failed";
      const left = open.filter((step) => step.path !== path);
      return { open: left, hasBegun: true, speech: wasCutShort ? undefined : speech };
    }
    case "text": {
      const { path, text } = event.data;
      const by = open.findLast((step) => path.startsWith(`${step.path}.`))?.name;
      const before = speech?.path === path ? speech.text : "";
      return { ...progress, speech: { path, text: before + text, by } };
    }
    case "progress":
      return { ...progress, count: event.data };
    default:
      return progress;
  }
}

const DOING: Record<string, string> = {
  route: "Reading your request",
  plan: "Making a plan",
  model: "Thinking",
  lookup: "Looking up a name",
  retrieval: "Searching the documents",
  rehearsal: "Working out what would change",
  commit: "Saving",
  output: "Preparing the results",
  file: "Reading a file",
  pause: "Going on",
};

/** What the run is doing, and for whom or what: "Thinking", in "Sales". */
export function inWords({ open, speech, count, hasBegun }: Progress) {
  const step = open.at(-1);
  if (!step) return { doing: hasBegun ? "Working" : "Starting" };
  const agents = open.slice(1).filter(({ kind }) => kind === "agent");
  const agent = agents.at(-1)?.name;
  const within = agent && labelOf(agent);
  if (count) return { doing: count.what, within };
  if (speech?.path === step.path) return { doing: "Writing", within };
  if (step.kind === "agent") return { doing: "Working", within };
  return { doing: DOING[step.kind] ?? `Running “${labelOf(step.name)}”`, within };
}
