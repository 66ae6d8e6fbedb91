import { isMap, isScalar, type ParsedNode, parseDocument, visit } from "yaml";

export type Read = { root: ParsedNode | null; value: unknown; hasAliases: boolean };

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
    let hasAliases = false;
    visit(document, {
      Alias: () => {
        hasAliases = true;
      },
      Scalar: (place, node) => {
        const source = node.source ?? "";
        if (place === "key" && source !== "<<") node.value = source;
        else if (typeof node.value === "number") node.value = numberOrText(source);
      },
    });
    return { root: document.contents, value: document.toJS(), hasAliases };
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
