import { type ReactNode, useEffect } from "react";
import type { Json } from "@/api/client";
import { Fields } from "./fields/Field";
import { completed } from "./fields/schema";

type Props = {
  /** The JSON Schema of an action's input, or of a task's form. */
  schema: Json;
  /** A field that is emptied is left out of it. */
  value: Json;
  onChange: (value: Json) => void;
  /** With it, an input that has a lookup searches as one types. */
  action?: string;
  disabled?: boolean;
  /** Side by side, as far as there is room. */
  across?: boolean;
  /** Shown beneath fields, by their names. */
  notes?: Record<string, ReactNode>;
};

/** The fields alone, for a `form` element of the caller's. Their value is ready to send. */
export function InputFields({ action: _, ...props }: Props) {
  const complete = completed({ type: "object", ...props.schema }, props.value) as Json;
  useEffect(() => {
    if (complete !== props.value && !props.disabled) props.onChange(complete);
  });
  return <Fields {...props} value={complete} />;
}
