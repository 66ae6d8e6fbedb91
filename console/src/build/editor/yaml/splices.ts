/** Small changes to the text. Each is only a proposal: its caller reads it back before using it. */
import { isCollection, isMap, isScalar, type Scalar } from "yaml";
import { sharedEnds } from "../values";
import {
  beginsItsLine,
  columnOf,
  type Entry,
  lineEnd,
  lineStart,
  linesOf,
  type Reached,
} from "./places";
import { blockText, flowText, quotedLike } from "./write";

const REST_OF_A_FLOW_LINE = /^\s*(,?)\s*(#.*)?$/;

export function spliced(text: string, from: number, to: number, put = ""): string {
  return text.slice(0, from) + put + text.slice(to);
}

/** Ways to give an entry another value, the least intrusive first. */
export function* replacing(text: string, { holder }: Reached, entry: Entry, value: unknown) {
  const { node, afterMark, end } = entry;
  const isWritten = node && end > afterMark;
  const inPlace = (put: string) =>
    isWritten ? spliced(text, node.range[0], end, put) : spliced(text, afterMark, end, ` ${put}`);
  if (isWritten && isScalar(node) && typeof value === "string") {
    if (text.slice(node.range[0], end).includes("\n")) yield reworded(text, node, entry, value);
    const quoted = quotedLike(node, value);
    if (quoted) yield inPlace(quoted);
  }
  if (!holder.flow && !(isCollection(node) && node.flow && node.items.length)) {
    const column = columnOf(text, entry.start);
    const put = isMap(holder) ? blockText({ k: value }, column) : blockText([value], column);
    const rest = put.slice(isMap(holder) ? "k:".length : "-".length);
    const isOneLine = !`${rest}${text.slice(afterMark, end)}`.includes("\n");
    yield isOneLine ? inPlace(rest.trimStart()) : withItsComment(text, entry, rest);
  }
  yield inPlace(flowText(value));
  yield spliced(text, afterMark, end, ` ${flowText(value)}`);
}

/** The comment on an entry's first line stays there. */
function withItsComment(text: string, { node, afterMark, end }: Entry, put: string): string {
  const isBlock = isCollection(node) ? !node.flow : node?.srcToken?.type === "block-scalar";
  const from = isBlock ? afterMark : end;
  const comment = /\s+#.*/.exec(text.slice(from, lineEnd(text, from)))?.[0] ?? "";
  const commented = put.replace(/(?=\n)|$/, () => comment);
  return spliced(text, afterMark, lineEnd(text, end), commented);
}

/** Changes only the words that differ in a text of several lines, so that the others stay put. */
function reworded(text: string, node: Scalar.Parsed, entry: Entry, value: string): string {
  const old = String(node.value);
  const isBlock = node.srcToken?.type === "block-scalar";
  const first = isBlock ? lineEnd(text, node.range[0]) + 1 : node.range[0];
  const indent = /^ *(?=\S)/m.exec(text.slice(lineEnd(text, node.range[0]) + 1))?.[0] ?? "";
  const offsets: number[] = [];
  let at = isBlock || node.type === "PLAIN" ? first : first + 1;
  for (const character of old.split("")) {
    if (at === lineStart(text, at) && text.startsWith(indent, at)) at += indent.length;
    const isFolded = character === " " && text[at] === "\n";
    while (!isFolded && at < entry.end && text[at] !== character) at++;
    offsets.push(at++);
  }
  const [head, tail] = sharedEnds(old, value);
  const put = value.slice(head, value.length - tail);
  const breaks = node.type === "BLOCK_LITERAL" ? "\n" : "\n\n";
  const lines = put.replace(/\n+/g, (run) => breaks + run.slice(1) + indent);
  return spliced(text, offsets[head] ?? at, offsets[old.length - tail] ?? at, lines);
}

/** Puts an entry before the one at `position`, or after the last. */
export function adding(text: string, within: Reached, position: number, value: unknown): string {
  const { holder, entries, path } = within;
  const entry = isMap(holder) ? { [String(path.at(-1))]: value } : [value];
  const [previous, next] = [entries[position - 1], entries[position]];
  const neighbour = previous ?? next;
  if (!neighbour) return spliced(text, holder.range[0], holder.range[1], flowText(entry));
  const column = columnOf(text, neighbour.start);
  const margin = " ".repeat(column);
  const end = lineEnd(text, neighbour.end);
  if (!holder.flow) {
    const put = margin + blockText(entry, column);
    const [start] = linesOf(text, neighbour);
    return previous ? spliced(text, end, end, `\n${put}`) : spliced(text, start, start, `${put}\n`);
  }
  const put = flowText(entry).slice(1, -1);
  const rest = beginsItsLine(text, neighbour.start)
    ? REST_OF_A_FLOW_LINE.exec(text.slice(neighbour.end, end))
    : null;
  if (!previous) {
    return spliced(text, neighbour.start, neighbour.start, `${put},${rest ? `\n${margin}` : " "}`);
  }
  if (!rest) return spliced(text, previous.end, previous.end, `, ${put}`);
  const longer = spliced(text, end, end, `\n${margin}${put}${rest[1]}`);
  return rest[1] ? longer : spliced(longer, previous.end, previous.end, ",");
}

export function removing(text: string, { holder, entries }: Reached, entry: Entry): string {
  const position = entries.indexOf(entry);
  const [previous, next] = [entries[position - 1], entries[position + 1]];
  const end = lineEnd(text, entry.end);
  if (beginsItsLine(text, entry.start) && REST_OF_A_FLOW_LINE.test(text.slice(entry.end, end))) {
    const start = isMap(holder) ? lineStart(text, entry.start) : linesOf(text, entry)[0];
    return spliced(text, start, end + 1);
  }
  const from = next || !previous ? entry.start : previous.end;
  const to = next?.start ?? entry.end;
  const gap = next ? text.slice(entry.end, to) : text.slice(from, entry.start);
  if (!gap.includes("#")) return spliced(text, from, to);
  const comma = /^\s*,?/.exec(text.slice(entry.end, end))?.[0] ?? "";
  return spliced(text, entry.start, entry.end + comma.length);
}

/** The entries change places, each with its comments. What is between them stays. */
export function reordering(text: string, { holder, entries }: Reached, order: number[]): string {
  const spans = entries.map((each) =>
    holder.flow ? ([each.start, each.end] as const) : linesOf(text, each),
  );
  const pieces = spans.map(([from, to]) => text.slice(from, to));
  return spans.reduceRight(
    (result, [from, to], at) => spliced(result, from, to, pieces[order[at] ?? at]),
    text,
  );
}
