import { type ReactNode, useEffect } from "react";
import type { Json } from "@/api/client";
import { Loading } from "@/ui/states";
import { Fields } from "./fields/Field";
import { Lookups, useLookups } from "./fields/lookups";
import { completed } from "./fields/schema";

type Props = {
  /** The JSON Schema of an action's input, or of a task's form. */
  schema: Json;
  /** A field that is emptied is left out of it. */
  value: Json;
  onChange: (value: Json) => void;
  /** With it, an input that has a lookup searches as one types. */
  action?: string;
  /** In place of `action`, for the fields of a `form`. */
  form?: string;
  disabled?: boolean;
  /** Side by side, as far as there is room. */
  across?: boolean;
  /** Shown beneath fields, by their names. */
  notes?: Record<string, ReactNode>;
};

/** The fields alone, for a `form` element of the caller's. Their value is ready to send. */
export function InputFields({ action, form, ...props }: Props) {
  const name = form ?? action;
  const lookups = useLookups(name ? { of: form ? "form" : "action", name } : undefined);
  const complete = completed({ type: "object", ...props.schema }, props.value) as Json;
  useEffect(() => {
    if (complete !== props.value && !props.disabled) props.onChange(complete);
  });
  // A field that turned into a search would lose the focus of whoever types in it.
  if (lookups.isLoading) return <Loading />;
  return (
    <Lookups value={lookups}>
      <Fields {...props} value={complete} />
    </Lookups>
  );
}
