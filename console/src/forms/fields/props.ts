import { type ReactNode, useEffect, useRef } from "react";
import type { Schema } from "./schema";

export type FieldProps = {
  schema: Schema;
  /** The input's name, after those of the objects that hold it: `lines.product`. */
  path: string;
  label: string;
  /** An entry of a list is labelled only for a screen reader. */
  isEntry?: boolean;
  required: boolean;
  disabled?: boolean;
  /** Shown beneath the field. */
  note?: ReactNode;
  value: unknown;
  onChange: (value: unknown) => void;
};

/** What all of Mantine's inputs take. */
export function common({ schema, label, isEntry, required, disabled }: FieldProps) {
  return {
    label: isEntry ? undefined : label,
    "aria-label": label,
    description: isEntry ? undefined : schema.description,
    required,
    disabled: disabled || schema.readOnly,
  };
}

/** While there is a fault, the browser keeps the form from being sent, and says why. */
export function useFault<E extends HTMLInputElement | HTMLTextAreaElement>(fault: string) {
  const ref = useRef<E>(null);
  useEffect(() => ref.current?.setCustomValidity(fault));
  return ref;
}
