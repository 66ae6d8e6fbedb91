import type { Json } from "@/api/client";

type Props = {
  /** The JSON Schema of an action's input, or of a task's form. */
  schema: Json;
  value: Json;
  onChange: (value: Json) => void;
  /** With it, an input that has a lookup searches as one types. */
  action?: string;
  disabled?: boolean;
};

/** The fields alone, for a `form` element of the caller's. Their value is ready to send. */
export function InputFields(_props: Props) {
  return <span>PLACEHOLDER</span>;
}
