/** One definition's place in a file of several. */
import { identityIn } from "./read";

export type Place = { before: string; own: string; after: string };

const BARE_START = /^---[ \t]*\n/;
const HEADER = /^(?:(?:#.*\n)+\n+|# yaml-language-server.*\n)+/;

export function placeOf(text: string, kind: string, name: string): Place | undefined {
  let start = 0;
  for (const chunk of text.split(/^(?=---(?:\s|$))/m)) {
    if (identityIn(chunk, "kind") === kind && identityIn(chunk, "name") === name) {
      const from = start + (BARE_START.exec(chunk)?.[0].length ?? 0);
      const to = start + chunk.length;
      return { before: text.slice(0, from), own: text.slice(from, to), after: text.slice(to) };
    }
    start += chunk.length;
  }
  return undefined;
}

export function placeAtEnd(text: string): Place {
  const before = text.trim() ? `${withFinalBreak(text)}---\n` : "";
  return { before, own: "", after: "" };
}

export function fileWith({ before, after }: Place, own: string): string {
  return before + (after ? withFinalBreak(own) : own) + after;
}

/** Comments at the top of a file are about all of it, so they stay. Null where nothing is left. */
export function fileWithout({ before, own, after }: Place): string | null {
  const earlier = before.replace(/(^|\n)---[ \t]*\n$/, "$1");
  if (!(earlier + after).replace(/^(---|%YAML .*)$/gm, "").trim()) return null;
  if (before) return earlier + after;
  return (HEADER.exec(own)?.[0] ?? "") + after.replace(BARE_START, "");
}

export function withFinalBreak(text: string): string {
  return text && !text.endsWith("\n") ? `${text}\n` : text;
}

export function lineCount(text: string): number {
  return text.split("\n").length;
}
