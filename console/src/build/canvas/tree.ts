/** A workflow's steps as they are written, with whatever mistakes they have. */

import type { Json, Shapes } from "@/api/client";
import { isObject } from "@/api/json";
import type { DraftProblem, Path } from "@/build/editor/draft";
import { listOf, startsWith } from "@/build/editor/values";
import { textOf } from "@/ui/words";
import { type Sort, sortOf } from "./sorts";

export type Lane = { key: Shapes["StepPlace"]["key"]; path: Path; owner?: string; steps: Node[] };
export type Node = {
  id: string;
  written: Json;
  sort?: Sort;
  /** In the definition, where a list of one may be written without its brackets. */
  path: Path;
  /** The same whether it is or not. */
  place: Shapes["StepPlace"][];
  address: string;
  position: number;
  lane: Lane;
  lanes: Lane[];
};
/** Where a step can be put. */
export type Gap = { lane: Lane; position: number };

export const START = "start";
export const END = "end";
export const LANE_KEYS = ["then", "else", "steps", "parallel", "on_error"] as const;

export function treeOf(workflow: Json): Lane {
  return laneOf(workflow, "steps");
}

export function laneOf(holder: Json, key: Lane["key"], owner?: Node): Lane {
  const lane: Lane = { key, path: [...(owner?.path ?? []), key], owner: owner?.id, steps: [] };
  lane.steps = listOf(holder[key]).map((entry, position) => {
    const written = isObject(entry) ? entry : {};
    const path = Array.isArray(holder[key]) ? [...lane.path, position] : lane.path;
    const place = [...(owner?.place ?? []), { key, position }];
    const [id, sort] = [textOf(written.id), sortOf(written)];
    const address = addressOf([...lane.path, position]);
    const node: Node = { id, written, sort, path, place, address, position, lane, lanes: [] };
    node.lanes = laneKeysOf(node).map((each) => laneOf(written, each, node));
    return node;
  });
  return lane;
}

function laneKeysOf({ sort, written }: Node): Lane["key"][] {
  const own = sort?.key === "if" ? ["then", "else"] : [sort?.key];
  return LANE_KEYS.filter((key) => own.includes(key) || listOf(written[key]).length > 0);
}

/** Such as `steps.1.then.0`. */
export function addressOf(path: Path): string {
  const isBare = (key: Path[number], at: number) =>
    typeof key === "string" && typeof path[at + 1] !== "number";
  return path.flatMap((key, at) => (isBare(key, at) ? [key, 0] : [key])).join(".");
}

export function everyNode(lane: Lane): Node[] {
  return lane.steps.flatMap((node) => [node, ...node.lanes.flatMap(everyNode)]);
}

export function holderOf(node: Node, nodes: Node[]): Node | undefined {
  return nodes.find(({ lanes }) => lanes.includes(node.lane));
}

/** Each problem belongs to the innermost step that it lies in. */
export function problemsByAddress(nodes: Node[], problems: DraftProblem[]) {
  return Map.groupBy(problems, ({ path }) => {
    const step = nodes.findLast((node) => startsWith(path, node.path));
    return step?.address ?? (path[0] === "inputs" ? START : undefined);
  });
}

export function gapInWords({ lane, position }: Gap): string {
  const [before, after] = [lane.steps[position - 1], lane.steps[position]];
  if (before) return `${lane.key === "parallel" ? "beside" : "after"} ${before.id}`;
  if (after) return `before ${after.id}`;
  if (lane.owner === undefined) return "at the start";
  const isOwn = lane.key === "steps" || lane.key === "parallel";
  return isOwn ? `in ${lane.owner}` : `in ${lane.owner}, ${LANE_TITLES[lane.key].toLowerCase()}`;
}

export const LANE_TITLES = {
  // biome-ignore lint/suspicious/noThenProperty: a step's key, and no promise
  then: "If so",
  else: "If not",
  steps: "In order",
  parallel: "At the same time",
  on_error: "If it fails",
};
