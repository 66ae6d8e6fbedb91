import { isMap, isScalar, type ParsedNode, parseDocument, visit } from "yaml";

/** Where an alias and its anchor stand, and what it stands for. */
type Alias = { from: number; to: number; anchor: number; value: unknown };
export type Read = { root: ParsedNode | null; value: unknown; aliases: Alias[] };

const PLAIN_NUMBER = /^-?(0|[1-9]\d*)(\.\d+)?([eE][+-]?\d{1,3})?$/;
const EXACT_DIGITS = 15;

/** As the server reads it: 00501 is text. So is a number that a double cannot hold. */
export function numberOrText(text: string): number | string {
  const digits = text.replace(/[eE].*|\D/g, "").length;
  const isExact = digits <= EXACT_DIGITS && Number.isFinite(Number(text));
  return PLAIN_NUMBER.test(text) && isExact ? Number(text) : text;
}

function parse(text: string) {
  // The server reads YAML 1.2 whatever a directive says.
  const undirected = text.replace(/^%YAML /gm, "#YAML ");
  return parseDocument(undirected, { merge: true, keepSourceTokens: true, logLevel: "error" });
}

/** One document, or nothing where it is not valid YAML. */
export function read(text: string): Read | undefined {
  try {
    const document = parse(text);
    if (document.errors.length) return undefined;
    visit(document, {
      Scalar: (place, node) => {
        const source = node.source ?? "";
        if (place === "key" && source !== "<<") node.value = source;
        else if (typeof node.value === "number") node.value = numberOrText(source);
      },
    });
    const value = document.toJS();
    const aliases: Alias[] = [];
    visit(document, {
      Alias: (_, node) => {
        const [[from = 0, to = 0], source] = [node.range ?? [], node.resolve(document)];
        aliases.push({ from, to, anchor: source?.range?.[0] ?? 0, value: source?.toJS(document) });
      },
    });
    return { root: document.contents, value, aliases };
  } catch {
    // An alias without its anchor, or more of them than anyone would write.
    return undefined;
  }
}

/** The `kind` or `name` of a document, also of one that is not valid YAML. */
export function identityIn(text: string, key: "kind" | "name"): string | undefined {
  const { contents, errors } = parse(text);
  const node = isMap(contents) ? contents.get(key, true) : undefined;
  if (!errors.length) return isScalar(node) ? node.source : undefined;
  return new RegExp(`(?:^|[{,]\\s*)"?${key}"?:["' ]*([\\w-]+)`, "m").exec(text)?.[1];
}
