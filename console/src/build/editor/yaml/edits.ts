/** Edits one YAML document as text, so that all that an edit does not touch stays as it is. */

import { isMap } from "yaml";
import { isObject } from "@/api/json";
import type { Path } from "../draft";
import { listOf, same, sharedEnds, valueAt, withValue } from "../values";
import { type Entry, reach } from "./places";
import { type Read, read } from "./read";
import { adding, removing, reordering, replacing, spliced } from "./splices";
import { blockText, flowText } from "./write";

export function setIn(text: string, path: Path, value: unknown): string {
  const before = read(text);
  const old = valueAt(before?.value, path);
  if (!before || same(old, value)) return text;
  // The last line of a block of text needs a line break of its own.
  const endsInABreak = typeof value === "string" && value.endsWith("\n");
  if (endsInABreak && !text.endsWith("\n")) return setIn(`${text}\n`, path, value);
  if (isObject(old) && isObject(value)) {
    const keys = Object.keys({ ...value, ...old });
    return keys.reduce((sofar, key) => setIn(sofar, [...path, key], valueAt(value, [key])), text);
  }
  if (Array.isArray(old) && Array.isArray(value)) return setList(text, path, old, value);
  const wanted = withValue(before.value, path, value);
  const at = reach(text, before.root, path);
  const freed = value === undefined && at?.entry ? withoutAliasesOf(text, before, at.entry) : text;
  if (freed !== text) return setIn(freed, path, value);
  if (at && !at.entry) return added(text, before, at.path, at.entries.length, wanted);
  if (value !== undefined) return settled(text, before, path, wanted, []);
  const isOneOfSeveral = at?.entry && at.path.length === path.length && at.entries.length > 1;
  const proposals = isOneOfSeveral && at.entry ? [removing(text, at, at.entry)] : [];
  return settled(text, before, path.slice(0, -1), wanted, proposals);
}

/** An entry that goes takes its anchors along, so their aliases get the values themselves. */
function withoutAliasesOf(text: string, { aliases }: Read, { start, end }: Entry): string {
  return aliases
    .filter(({ anchor }) => anchor >= start && anchor <= end)
    .reduceRight((sofar, it) => spliced(sofar, it.from, it.to, flowText(it.value)), text);
}

function setList(text: string, path: Path, old: unknown[], list: unknown[]): string {
  const [head, tail] = sharedEnds(old, list);
  const [had, has] = [old.length - tail, list.length - tail];
  let result = text;
  for (let at = head; at < has; at++) {
    result =
      at < had ? setIn(result, [...path, at], list[at]) : insertIn(result, path, at, list[at]);
  }
  for (let at = has; at < had; at++) result = setIn(result, [...path, has], undefined);
  return result;
}

export function insertIn(text: string, list: Path, position: number, value: unknown): string {
  const before = read(text);
  if (!before) return text;
  const old = listOf(valueAt(before.value, list));
  const at = Math.min(position, old.length);
  const wanted = withValue(before.value, list, old.toSpliced(at, 0, value));
  return added(text, before, [...list, at], at, wanted);
}

function added(text: string, before: Read, path: Path, position: number, wanted: unknown): string {
  const at = reach(text, before.root, path);
  const holder = path.slice(0, -1);
  if (at && !at.entry && at.path.length < path.length) {
    return added(text, before, at.path, at.entries.length, wanted);
  }
  const hasNeighbours = at?.path.length === path.length && at.entries.length > 0;
  const proposals = hasNeighbours ? [adding(text, at, position, valueAt(wanted, path))] : [];
  return settled(text, before, holder, wanted, proposals);
}

export function moveIn(text: string, list: Path, from: number, to: number): string {
  const before = read(text);
  const old = listOf(valueAt(before?.value, list));
  if (!before || from === to || !(from in old)) return text;
  const order = [...old.keys()].toSpliced(from, 1).toSpliced(to, 0, from);
  const moved = order.map((each) => old[each]);
  const at = reach(text, before.root, [...list, from]);
  const proposals = at ? [reordering(text, at, order)] : [];
  return settled(text, before, list, withValue(before.value, list, moved), proposals);
}

export function renameIn(text: string, path: Path, name: string): string {
  const before = read(text);
  const holder = path.slice(0, -1);
  const old = valueAt(before?.value, holder);
  if (!before || !isObject(old) || Object.hasOwn(old, name)) return text;
  const pairs = Object.entries(old).map(([key, each]) => [key === path.at(-1) ? name : key, each]);
  const entry = reach(text, before.root, path)?.entry;
  const proposals = entry ? [spliced(text, entry.start, entry.afterMark - 1, flowText(name))] : [];
  const wanted = withValue(before.value, holder, Object.fromEntries(pairs));
  return settled(text, before, holder, wanted, proposals);
}

/** The first proposal that reads back as wanted. Else what is at the path is written anew. */
function settled(text: string, before: Read, path: Path, wanted: unknown, proposals: string[]) {
  // What is changed at an anchor is meant to change at its aliases too.
  const judged = before.aliases.length ? path : [];
  const isRight = (proposal: string) => {
    const after = read(proposal);
    return after && same(valueAt(after.value, judged), valueAt(wanted, judged));
  };
  for (const proposal of proposals) if (isRight(proposal)) return proposal;
  for (let depth = path.length; depth > 0; depth--) {
    const at = reach(text, before.root, path.slice(0, depth));
    const ways = at?.entry ? replacing(text, at, at.entry, valueAt(wanted, at.path)) : [];
    for (const way of ways) if (isRight(way)) return way;
  }
  const opening = isMap(before.root) ? text.slice(0, before.root.range[0]) : text;
  return `${opening.replace(/[^\n]$/, "$&\n")}${blockText(wanted as object, 0)}\n`;
}
