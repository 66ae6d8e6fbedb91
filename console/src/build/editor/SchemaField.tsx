import type { Json } from "@/api/client";
import type { Draft, Path } from "./draft";
import { Field } from "./form/Field";

type Props = {
  schema: Json;
  /** The kind's whole schema, in which a `$ref` is looked up. */
  root: Json;
  label: string;
  path: Path;
  draft: Draft;
};

/** Edits the part of a draft at `path`, as its JSON Schema says. */
export function SchemaField(props: Props) {
  // What a field remembers, such as the entries that are open, is about its own path.
  return <Field key={JSON.stringify(props.path)} {...props} />;
}
