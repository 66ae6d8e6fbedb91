import { Textarea } from "@mantine/core";
import { useState } from "react";
import { parseExactly } from "@/api/json";
import { common, type FieldProps, useFault } from "./props";
import { asObject } from "./schema";

/** For a value whose shape nobody has declared: JSON, or plain text where that will do. */
export function FreeField(props: FieldProps) {
  const { schema, value, onChange } = props;
  const [typed, setTyped] = useState<{ text: string; value: unknown }>();
  const text = typed && typed.value === value ? typed.text : written(value);
  const isObject = schema.type === "object";
  const fault = isObject && text && asObject(value) !== value;
  const message = fault ? 'Enter names and values, such as {"colour": "red"}.' : "";
  const change = (text: string) => {
    const value = read(text);
    setTyped({ text, value });
    onChange(value);
  };
  return (
    <Textarea
      {...common(props)}
      ref={useFault<HTMLTextAreaElement>(message)}
      autosize
      minRows={isObject ? 2 : 1}
      maxRows={12}
      spellCheck={false}
      styles={{ input: { fontFamily: "var(--mantine-font-family-monospace)" } }}
      placeholder={written(schema.default) || (isObject ? '{"name": "value"}' : "")}
      error={message}
      value={text}
      onChange={({ target }) => change(target.value)}
    />
  );
}

function written(value: unknown): string {
  if (value === undefined || value === null) return "";
  return typeof value === "string" ? value : JSON.stringify(value, null, 2);
}

function read(text: string): unknown {
  if (!text.trim()) return undefined;
  try {
    return parseExactly(text);
  } catch {
    return text;
  }
}
