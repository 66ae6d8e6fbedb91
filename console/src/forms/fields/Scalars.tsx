import { Textarea, TextInput } from "@mantine/core";
import { useFocusWithin } from "@mantine/hooks";
import type { KeyboardEvent } from "react";
import { textOf } from "@/ui/words";
import { common, type FieldProps, useFault } from "./props";
import { isBlank, type Schema } from "./schema";

/** A text area even for one line, since a plain input drops the line breaks of what it is given. */
export function TextField(props: FieldProps) {
  const { schema, value, onChange } = props;
  const text = textOf(value);
  const isOneLine = !schema.lines && !text.includes("\n");
  return (
    <Textarea
      {...common(props)}
      autosize
      minRows={schema.lines ?? 1}
      maxRows={Math.max(12, schema.lines ?? 0)}
      placeholder={textOf(schema.default)}
      value={text}
      onChange={({ target }) => onChange(target.value || undefined)}
      onKeyDown={isOneLine ? submitOnEnter : undefined}
    />
  );
}

function submitOnEnter(event: KeyboardEvent<HTMLTextAreaElement>) {
  if (event.key !== "Enter" || event.shiftKey || event.nativeEvent.isComposing) return;
  event.preventDefault();
  event.currentTarget.form?.querySelector<HTMLElement>("[type=submit]")?.click();
}

/** What a double would change stays text, which the server reads digit for digit. */
export function NumberField(props: FieldProps) {
  const { schema, value, onChange } = props;
  const fault = numberFault(schema, textOf(value).trim());
  const { ref, focused } = useFocusWithin();
  const mayBeNegative = !(Number(schema.minimum) >= 0);
  return (
    <TextInput
      {...common(props)}
      ref={useFault<HTMLInputElement>(fault)}
      wrapperProps={{ ref }}
      // A phone's number pad may have no minus sign.
      inputMode={mayBeNegative ? undefined : schema.type === "integer" ? "numeric" : "decimal"}
      autoComplete="off"
      placeholder={textOf(schema.default)}
      error={focused ? undefined : fault}
      value={textOf(value)}
      onChange={({ target }) => onChange(exactly(target.value))}
    />
  );
}

function exactly(text: string): unknown {
  if (!text.trim()) return undefined;
  const number = Number(text);
  return Math.abs(number) <= Number.MAX_SAFE_INTEGER && String(number) === text ? number : text;
}

function numberFault({ type, minimum, maximum }: Schema, text: string): string {
  if (!text) return "";
  if (type === "integer" && !/^[+-]?\d+(\.0*)?$/.test(text)) return "Enter a whole number.";
  if (!/^[+-]?(\d+\.?\d*|\.\d+)(e[+-]?\d{1,3})?$/i.test(text)) {
    return "Enter a number such as 1234.5.";
  }
  if (Number(text) < Number(minimum)) return `Enter at least ${minimum}.`;
  return Number(text) > Number(maximum) ? `Enter at most ${maximum}.` : "";
}

export function MomentField(props: FieldProps) {
  const { schema, value, onChange } = props;
  const isDate = schema.format === "date";
  const [day = "", time = "00:00"] = textOf(value).split(/[T ]/);
  const shown = isDate || !day ? day : `${day}T${time.match(/^[\d:]*/)?.[0]}`;
  const usual = isBlank(schema.default) ? "" : `If left empty: ${textOf(schema.default)}`;
  return (
    <TextInput
      {...common(props)}
      description={[common(props).description, usual].filter(Boolean).join(" ")}
      type={isDate ? "date" : "datetime-local"}
      step={isDate ? undefined : 1}
      max={isDate ? "9999-12-31" : "9999-12-31T23:59:59"}
      value={shown}
      onChange={({ target }) => onChange(target.value || undefined)}
    />
  );
}
