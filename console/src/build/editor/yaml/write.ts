import { Document, isScalar, Scalar, visit } from "yaml";

const STYLE = { lineWidth: 0, flowCollectionPadding: false, doubleQuotedAsJSON: true };
const LONGEST_FLOW_LIST = 70;
const SAFE_IN_FLOW = /^[\p{L}\p{N}_][\p{L}\p{N}_ .@/()'+=<>-]*$/u;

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
  return document.toString(STYLE).trim().slice(1, -1);
}

/** `{key: value}` or `[value]` as the lines of one entry, which begins in that column. */
export function blockText(entry: object, column: number): string {
  const document = new Document(entry, { aliasDuplicateObjects: false });
  visit(document, {
    Seq: (_, node) => {
      node.flow = node !== document.contents && isShortList(node.items);
    },
    Scalar: (_, node) => {
      if (/\t|^\s|\n\s+$/.test(String(node.value))) node.type = Scalar.QUOTE_DOUBLE;
    },
  });
  const lines = document.toString(STYLE).replace(/\n$/, "");
  return lines.replace(/\n(?=.)/g, `\n${" ".repeat(column)}`);
}

/** In the quotes that a value had, where it had any. */
export function quotedLike(old: Scalar, value: string): string | undefined {
  if (value.includes("\n")) return undefined;
  if (old.type === Scalar.QUOTE_SINGLE) return `'${value.replaceAll("'", "''")}'`;
  return old.type === Scalar.QUOTE_DOUBLE ? JSON.stringify(value) : undefined;
}
