/** What a key means beyond its schema: whose names it takes, and what sort of text. */
import type { Draft, Path } from "../draft";
import { type Outline, useFieldNames, useOutline } from "../queries";
import { valueAt } from "../values";

export type Offer = { name: string; about?: string };

const KEYS_BY_WHAT_THEY_NAME = {
  table: "table tables",
  source: "source",
  embedding: "embedding",
  skill: "skills",
  role: "roles by default_roles",
  user: "users as",
  model: "stable preview embedding_model",
  "model or alias": "model models",
  agent: "parents agent agents ask orchestrator",
  search: "lookup",
  workflow: "workflows",
  case: "case",
  event: "wait_for",
  action: "tools action actions call before run via queue evaluate allowed blocked",
  type: "type",
  field: "key hide writable show exact target exclude group_by match order fields values set field",
};
/** Where such a key means something else. */
const EXCEPTIONS = [
  "mcp_toolset tools",
  "agent ask",
  "cmmn case",
  "identity_provider users",
  "identity_provider roles",
];
const TYPES = ["string", "integer", "decimal", "boolean", "date", "datetime", "file"];
const ALIASES = ["fast", "standard", "reasoning"];

const PROSE = ["persona", "system", "user", "instructions", "instruction", "text", "prompt"];
const CODE = ["query", "where", "rows", "that", "when", "if", "filter", "sql", "select", "set"];

export function lastKey(path: Path): string {
  return path.findLast((key) => typeof key === "string") ?? "";
}

export function sortOfText(path: Path) {
  const key = lastKey(path);
  return { isLong: PROSE.includes(key) || key === "query", isCode: CODE.includes(key) };
}

function whatItNames(kind: string, path: Path): string | undefined {
  const key = lastKey(path);
  const isFree = ["examples", "attributes", "with"].some((each) => path.includes(each));
  if (isFree || EXCEPTIONS.includes(`${kind} ${key}`)) return undefined;
  return Object.entries(KEYS_BY_WHAT_THEY_NAME).find(([, it]) => it.split(" ").includes(key))?.[0];
}

/** The table whose fields are meant at this path. */
function tableAt({ kind, name, value }: Draft, path: Path): string | undefined {
  if (kind === "role" && path[0] === "tables") return path[1]?.toString();
  if (kind === "table") return name;
  const holders = path.map((_, depth) => valueAt(value, [...path.slice(0, depth), "table"]));
  return holders.findLast((each) => typeof each === "string");
}

function offersOf(what: string, outline: Outline): Offer[] {
  const spaces = new Map(outline.kinds.map((each) => [each.name, each.namespace]));
  const named = (wanted: string) =>
    outline.definitions
      .filter(({ kind }) => kind === wanted || spaces.get(kind) === wanted)
      .map(({ name, description }) => ({ name, about: description }));
  const bare = (names: string[]) => names.map((name) => ({ name }));
  if (what === "model or alias") {
    const aliases = [...named("alias"), ...bare(ALIASES)];
    return [...aliases, ...named("model"), ...bare(aliases.map(({ name }) => `${name}@preview`))];
  }
  if (what === "action") return [...named("action"), ...bare(outline.actions)];
  if (what === "agent") return [...named("agent"), ...named("external_agent")];
  if (what !== "type") return named(what);
  const types = [...bare(TYPES), ...named("type")];
  return [...types, ...bare(types.map(({ name }) => `${name}[]`))];
}

/** The names that can stand at a path, or as the keys of the map there. */
export function useOffers(draft: Draft, path: Path): Offer[] | undefined {
  const outline = useOutline().data;
  const what = whatItNames(draft.kind, path);
  const table = what === "field" ? tableAt(draft, path) : undefined;
  const isKnown = outline && offersOf("table", outline).some(({ name }) => name === table);
  const fields = useFieldNames(isKnown ? table : undefined);
  if (what === "field") return table === undefined ? undefined : (fields ?? []);
  if (!what) return undefined;
  const offers = outline ? offersOf(what, outline) : [];
  const isOwn = (name: string) => what !== "table" && name === draft.name;
  const firsts = Map.groupBy(offers, (each) => each.name).values();
  return [...firsts].flatMap(([first]) => (first && !isOwn(first.name) ? [first] : []));
}
