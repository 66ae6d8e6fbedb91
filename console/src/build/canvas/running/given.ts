import { isObject } from "@/api/json";
import { valueAt } from "@/build/editor/values";
import { gistOf, hasParts } from "@/inbox/Values";
import type { Step } from "@/traces/steps";
import { counted } from "@/ui/words";
import { holderOf, type Node } from "../tree";
import type { Found } from "./matching";

const TAKE_ROWS = ["filter", "map", "save"];

/** The journal has no input for a step itself. It is that of what the step set off, or the rows of
 * an earlier step. Undefined where it is neither. */
export function inputOf(node: Node, attempt: Step, nodes: Node[], found: Found): unknown {
  if (!TAKE_ROWS.includes(node.sort?.key ?? "")) {
    return attempt.steps.find((each) => each.kind !== "step" && hasParts(each.input))?.input;
  }
  const earlier = earlierThan(node, nodes);
  const named = /^\$\{\s*([^.\s}]+)(\.rows)?\s*\}$/.exec(`${node.written.rows}`)?.[1];
  const giver = node.written.rows == null ? earlier[0] : earlier.find(({ id }) => id === named);
  return (giver && found.get(giver.address)?.whole.output) ?? undefined;
}

/** Those that it can read, the nearest first. */
function earlierThan(node: Node, nodes: Node[]): Node[] {
  const { lane, position } = node;
  const holder = holderOf(node, nodes);
  const beside = lane.key === "parallel" ? [] : lane.steps.slice(0, position).reverse();
  return [...beside, ...(holder ? earlierThan(holder, nodes) : [])];
}

/** One line about an input or an output. */
export function inBrief(value: unknown): string {
  if (!isObject(value)) return "";
  const [rows, text] = [valueAt(value, ["rows"]), valueAt(value, ["text"])];
  if (typeof text === "string") return text.slice(0, 200);
  if (Array.isArray(rows)) return counted(rows.length, "row");
  return gistOf(value) || Object.keys(value).join(", ");
}
