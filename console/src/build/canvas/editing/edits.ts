import type { Json } from "@/api/client";
import { isObject } from "@/api/json";
import type { Draft, Path } from "@/build/editor/draft";
import { startsWith } from "@/build/editor/values";
import { addressOf, everyNode, type Gap, type Node } from "../tree";

const RESERVED = ["item", "error", "now", "today"];
const SQL_KEYS = ["if", "filter", "map", "when"];

export function takenNames(workflow: Json, nodes: Node[]): string[] {
  const inputs = Object.keys(isObject(workflow.inputs) ? workflow.inputs : {});
  return [...RESERVED, ...inputs, ...nodes.map(({ id }) => id)];
}

export function isAnId(name: string): boolean {
  return /^(?!user_)[\p{XID_Start}_]\p{XID_Continue}*$/u.test(name);
}

/** `LowStock` as `low_stock`, or as `low_stock_2` where that is taken. */
export function freeId(wish: string, taken: string[]): string {
  const words = wish.replace(/(\p{Ll})(\p{Lu})/gu, "$1_$2").replace(/\P{XID_Continue}+/gu, "_");
  const stem = (isAnId(words.toLowerCase()) ? words : `step_${words}`).toLowerCase();
  let [id, number] = [stem, 1];
  while (taken.includes(id)) id = `${stem}_${++number}`;
  return id;
}

export function removeStep(draft: Draft, { lane, path }: Node, leaves = lane.steps.length - 1) {
  if (leaves > 0) return draft.set(path, undefined);
  const isOptional = lane.key === "else" || lane.key === "on_error";
  draft.set(lane.path, isOptional ? undefined : []);
}

export function canMove(node: Node, { lane, position }: Gap): boolean {
  const staysPut = lane === node.lane && [0, 1].includes(position - node.position);
  return !staysPut && !startsWith(lane.path, node.path);
}

/** Gives the step's new address. */
export function moveStep(draft: Draft, node: Node, { lane, position }: Gap): string {
  if (lane === node.lane) {
    const to = position > node.position ? position - 1 : position;
    draft.move(lane.path, node.position, to);
    return addressOf([...lane.path, to]);
  }
  // Of the two changes, the first must not shift the place of the second.
  if (startsWith(node.lane.path, lane.path)) {
    removeStep(draft, node);
    draft.insert(lane.path, position, node.written);
  } else {
    draft.insert(lane.path, position, node.written);
    removeStep(draft, node);
  }
  return addressOf(afterRemoving(node, [...lane.path, position]));
}

function afterRemoving({ lane, position }: Node, path: Path): Path {
  const depth = lane.path.length;
  const at = path[depth];
  const shifts = startsWith(path, lane.path) && typeof at === "number" && at > position;
  return shifts ? path.with(depth, at - 1) : path;
}

/** The steps that read it are changed with it. */
export function renameStep(draft: Draft, node: Node, id: string) {
  const { lane, position } = node;
  const later = lane.key === "parallel" ? [] : lane.steps.slice(position + 1);
  const canFollow = isAnId(node.id) && !everyNode({ ...lane, steps: later }).some(isNamed(node.id));
  const changed = lane.steps.map((each) => {
    if (each === node) return { ...each.written, id };
    return canFollow && later.includes(each) ? renamedIn(each.written, node.id, id) : each.written;
  });
  draft.set(lane.path, node.path === lane.path ? changed[0] : changed);
}

const isNamed = (id: string) => (node: Node) => node.id === id;

function renamedIn(value: unknown, from: string, to: string, sort?: "sql" | "template"): unknown {
  if (Array.isArray(value)) return value.map((each) => renamedIn(each, from, to, sort));
  if (isObject(value)) {
    const sortAt = (key: string) =>
      sort ?? (key === "with" ? "template" : SQL_KEYS.includes(key) ? "sql" : undefined);
    return Object.fromEntries(
      Object.entries(value).map(([key, each]) => [key, renamedIn(each, from, to, sortAt(key))]),
    );
  }
  if (typeof value !== "string") return value;
  const [quoted, opening] = sort === "sql" ? [`'[^']*'|"[^"]*"|`, ":"] : ["", "\\$\\{\\s*"];
  const use = new RegExp(`${quoted}(${opening})${from}(?!\\p{XID_Continue})`, "gu");
  return value.replace(use, (whole, start?: string) => (start ? start + to : whole));
}
