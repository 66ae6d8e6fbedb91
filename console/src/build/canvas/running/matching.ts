/** Finds each step of a workflow in the trace of a run. */
import type { Shapes } from "@/api/client";
import type { Step } from "@/traces/steps";
import { holderOf, type Lane, type Node } from "../tree";

export type Taken = {
  /** All of it, with its repeats and its error path. */
  whole: Step;
  /** For a repeated step: those that have begun, by their numbers, and the one that is shown. */
  items?: Map<number, Step>;
  item?: number;
  /** The tries of the step itself, for that item. The last one counts. */
  tries: Step[];
  verdict?: boolean;
  hasTakenItsErrorPath: boolean;
};

type Matching = { run: Shapes["Execution"]; items: Record<string, number>; found: Found };
export type Found = Map<string, Taken>;

const STAGE = "step";

const lastPart = ({ path }: Step) => path.slice(path.lastIndexOf(".") + 1);
export const isPutAside = (step: Step) => lastPart(step).includes("~");
const stagesIn = (step?: Step) => step?.steps.filter(({ kind }) => kind === STAGE) ?? [];

export function rootOf(run: Shapes["Execution"]): Step | undefined {
  return run.steps.findLast((it) => it.name === run.action && !isPutAside(it));
}

/** By the steps' addresses. `items` chooses among a step's repeats, for all that is within it. */
export function matched(tree: Lane, run: Shapes["Execution"], items: Matching["items"]): Found {
  const found: Found = new Map();
  matchLane(tree, stagesIn(rootOf(run)), { run, items, found });
  return found;
}

function triesOf(name: string, stages: Step[]): Step[] {
  const named = stages.filter((each) => each.name === name);
  return [...named.filter(isPutAside), ...named.filter((each) => !isPutAside(each))];
}

function matchLane(lane: Lane, stages: Step[], matching: Matching) {
  for (const node of lane.steps) {
    const tries = triesOf(node.id, stages);
    if (tries.length) matchStep(node, tries, matching);
  }
}

function matchStep(node: Node, outer: Step[], matching: Matching) {
  const whole = outer.at(-1) as Step;
  const items = node.written.each == null ? undefined : itemsOf(whole);
  const item = items && chosenItem(items, matching.items[node.address]);
  const once = items ? triesOf(`${node.id} ${item}`, stagesIn(whole)) : outer;
  // With an error path, the step itself is the first in a stage that holds both.
  const hasErrorPath = node.lanes.some(({ key }) => key === "on_error");
  const both = hasErrorPath ? stagesIn(once.at(-1)) : [];
  const own = both.filter((each) => Number.parseInt(lastPart(each), 10) === firstPosition(both));
  const instead = both.filter((each) => !own.includes(each));
  const tries = hasErrorPath ? triesOf(own[0]?.name ?? "", own) : once;
  const last = tries.at(-1);
  const verdict = last && matching.run.verdicts[last.path];
  const hasTakenItsErrorPath = last?.status === "failed" && instead.length > 0;
  matching.found.set(node.address, { whole, items, item, tries, verdict, hasTakenItsErrorPath });
  for (const lane of node.lanes) {
    if (lane.key === "on_error") matchLane(lane, instead, matching);
    else if (!isPassedBy(lane, verdict)) matchLane(lane, stagesIn(last), matching);
  }
}

function firstPosition([first]: Step[]): number | undefined {
  return first && Number.parseInt(lastPart(first), 10);
}

export function isPassedBy({ key }: Lane, verdict?: boolean): boolean {
  return verdict !== undefined && key === (verdict ? "else" : "then");
}

/** Whether a step that has not begun never will, though the run goes on. */
export function isLeftOut(node: Node, nodes: Node[], found: Found): boolean {
  const holder = holderOf(node, nodes);
  if (!holder) return false;
  const taken = found.get(holder.address);
  if (!taken) return isLeftOut(holder, nodes, found);
  const { status } = taken.items?.get(taken.item ?? 0) ?? taken.whole;
  return isPassedBy(node.lane, taken.verdict) || (status !== "running" && status !== "waiting");
}

function itemsOf(whole: Step): Map<number, Step> {
  const current = stagesIn(whole).filter((each) => !isPutAside(each));
  const numbered = current.map((each) => [Number(each.name.split(" ").at(-1)), each] as const);
  return new Map(numbered.sort(([a], [b]) => a - b));
}

/** Unless one is wished for, the first that needs a look. */
function chosenItem(items: Map<number, Step>, wished?: number): number | undefined {
  if (wished !== undefined && items.has(wished)) return wished;
  const first = (test: (status: string) => boolean) =>
    [...items].find(([, { status }]) => test(status))?.[0];
  return first((it) => it === "failed") ?? first((it) => it !== "done") ?? first(() => true);
}
