import type { Json } from "@/api/client";
import type { Draft, Path } from "./draft";

type Props = {
  schema: Json;
  /** The kind's whole schema, in which a `$ref` is looked up. */
  root: Json;
  label: string;
  path: Path;
  draft: Draft;
};

/** Edits the part of a draft at `path`, as its JSON Schema says. */
export function SchemaField(_props: Props) {
  return <span>PLACEHOLDER</span>;
}
