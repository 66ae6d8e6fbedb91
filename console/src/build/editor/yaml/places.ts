/** Where the entries of a list or a map stand in the text. */
import { isCollection, isMap, isScalar, type ParsedNode, type YAMLMap, type YAMLSeq } from "yaml";
import type { Path } from "../draft";

export type Collection = YAMLMap.Parsed | YAMLSeq.Parsed;

export type Entry = {
  key: string | number;
  node: ParsedNode | null;
  /** At its key or its dash. */
  start: number;
  /** After its colon or its dash. */
  afterMark: number;
  /** Before any comment that follows. */
  end: number;
};

export function entriesOf(text: string, holder: Collection): Entry[] {
  if (isMap(holder)) {
    return holder.items.map(({ key, value, srcToken }) => {
      const colon = srcToken?.sep?.find((token) => token.type === "map-value-ind");
      const afterMark = colon ? colon.offset + 1 : key.range[1];
      const name = isScalar(key) ? key.source : "";
      const end = endOf(text, value) ?? afterMark;
      return { key: name, node: value, start: key.range[0], afterMark, end };
    });
  }
  const tokens = holder.srcToken?.type === "block-seq" ? holder.srcToken.items : [];
  const dashes = tokens.flatMap((each) => each.start).filter((it) => it.type === "seq-item-ind");
  return holder.items.map((node, key) => {
    const start = dashes[key]?.offset ?? node.range[0];
    const afterMark = holder.flow ? start : start + 1;
    return { key, node, start, afterMark, end: endOf(text, node) ?? afterMark };
  });
}

function endOf(text: string, node: ParsedNode | null): number | undefined {
  if (!node || node.range[0] === node.range[1]) return undefined;
  if (isCollection(node) && !node.flow) return entriesOf(text, node).at(-1)?.end;
  return node.range[0] + text.slice(node.range[0], node.range[1]).trimEnd().length;
}

export type Reached = { holder: Collection; entries: Entry[]; entry?: Entry; path: Path };

/** The last list or map on a path, and its entry for the next key. `path` leads to that entry. */
export function reach(text: string, root: ParsedNode | null, path: Path): Reached | undefined {
  let reached: Reached | undefined;
  let node = root;
  for (const [depth, key] of path.entries()) {
    if (!isCollection(node) || isMap(node) !== (typeof key === "string")) break;
    const entries = entriesOf(text, node);
    const entry = entries.find((each) => each.key === key);
    reached = { holder: node, entries, entry, path: path.slice(0, depth + 1) };
    node = entry?.node ?? null;
  }
  return reached;
}

export function lineStart(text: string, at: number): number {
  return at ? text.lastIndexOf("\n", at - 1) + 1 : 0;
}

export function lineEnd(text: string, at: number): number {
  const end = text.indexOf("\n", at);
  return end < 0 ? text.length : end;
}

export function columnOf(text: string, at: number): number {
  return at - lineStart(text, at);
}

export function beginsItsLine(text: string, at: number): boolean {
  return !text.slice(lineStart(text, at), at).trim();
}

/** The whole lines of an entry, with the comments right above it. */
export function linesOf(text: string, entry: Entry): [number, number] {
  const comment = `${" ".repeat(columnOf(text, entry.start))}#`;
  let start = lineStart(text, entry.start);
  while (start && text.startsWith(comment, lineStart(text, start - 1))) {
    start = lineStart(text, start - 1);
  }
  return [start, lineEnd(text, entry.end)];
}
