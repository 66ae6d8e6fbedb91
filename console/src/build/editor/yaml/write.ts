import { Document, isScalar, Scalar, visit } from "yaml";

const STYLE = { lineWidth: 0, flowCollectionPadding: false, doubleQuotedAsJSON: true };
const LONGEST_FLOW_LIST = 70;
const SAFE_IN_FLOW = /^[\p{L}\p{N}_][\p{L}\p{N}_ .@/()'+=<>-]*$/u;

/** The server's parser takes these for line breaks, unless they are escaped. */
const ODD_BREAK = /[\u0085\u2028\u2029]/g;

function escaped(text: string): string {
  return text.replace(ODD_BREAK, (it) => `\\u${it.charCodeAt(0).toString(16).padStart(4, "0")}`);
}

function isShortList(items: unknown[]): boolean {
  const words = items.map((each) => (isScalar(each) ? String(each.value) : " "));
  return words.join(", ").length <= LONGEST_FLOW_LIST && words.every((it) => /^[\w.-]+$/.test(it));
}

/** On one line, and safe within brackets. */
export function flowText(value: unknown): string {
  const document = new Document([value], { aliasDuplicateObjects: false, flow: true });
  visit(document, {
    Scalar: (_, node) => {
      const isOdd = typeof node.value === "string" && !SAFE_IN_FLOW.test(node.value);
      if (isOdd) node.type = Scalar.QUOTE_DOUBLE;
    },
  });
  return escaped(document.toString(STYLE)).trim().slice(1, -1);
}

/** `{key: value}` or `[value]` as the lines of one entry, which begins in that column. */
export function blockText(entry: object, column: number): string {
  const document = new Document(entry, { aliasDuplicateObjects: false });
  visit(document, {
    Seq: (_, node) => {
      node.flow = node !== document.contents && isShortList(node.items);
    },
    Scalar: (_, node) => {
      const text = String(node.value);
      if (/\t|^\s|\n\s+$/.test(text) || escaped(text) !== text) node.type = Scalar.QUOTE_DOUBLE;
    },
  });
  const lines = escaped(document.toString(STYLE)).replace(/\n$/, "");
  return lines.replace(/\n(?=.)/g, `\n${" ".repeat(column)}`);
}

/** In the quotes that a value had, where it had any. */
export function quotedLike(old: Scalar, value: string): string | undefined {
  if (old.value === "" || value.includes("\n") || escaped(value) !== value) return undefined;
  if (old.type === Scalar.QUOTE_SINGLE) return `'${value.replaceAll("'", "''")}'`;
  return old.type === Scalar.QUOTE_DOUBLE ? JSON.stringify(value) : undefined;
}
