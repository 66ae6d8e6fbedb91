import type { Json } from "@/api/client";
import { isObject } from "@/api/json";

/** The part of JSON Schema that describes an input. */
export type Schema = {
  type?: string | string[];
  format?: string;
  title?: string;
  description?: string;
  default?: unknown;
  enum?: unknown[];
  minimum?: number | string;
  maximum?: number | string;
  readOnly?: boolean;
  /** The height of a box for text of several lines. */
  lines?: number;
  items?: Schema;
  properties?: Record<string, Schema>;
  required?: string[];
  anyOf?: Schema[];
};

export type Control =
  | "options"
  | "several"
  | "list"
  | "object"
  | "file"
  | "boolean"
  | "number"
  | "moment"
  | "text"
  | "free";

/** A key or a name, and a file or its record, are each drawn as the first of the two. */
export function simplified(schema: Schema): Schema {
  const { anyOf, ...rest } = schema;
  const shapes = anyOf?.filter((shape) => shape.type !== "null") ?? [];
  const [first, second] = shapes;
  const isKeyOrName = shapes.length === 2 && second?.type === "string" && !first?.properties;
  if (shapes.length === 1 || first?.format === "file") return { ...first, ...rest };
  if (isKeyOrName && first?.type !== "array") return { ...second, ...rest };
  const types = [schema.type ?? []].flat().filter((type) => type !== "null");
  return { ...rest, type: types.length === 1 ? types[0] : undefined };
}

export function controlOf({ type, format, items, properties, enum: options }: Schema): Control {
  if (options) return "options";
  if (format === "file") return "file";
  if (type === "array") return items?.enum ? "several" : "list";
  if (type === "object") return properties ? "object" : "free";
  if (type === "integer" || type === "number") return "number";
  if (type === "string") return format === "date" || format === "date-time" ? "moment" : "text";
  return type === "boolean" ? "boolean" : "free";
}

export function isBlank(value: unknown): boolean {
  return value === undefined || value === null || value === "";
}

export function asObject(value: unknown): Json {
  return isObject(value) ? value : {};
}

/** With what a required field means while it is untouched. The same value, if nothing is added. */
export function completed(given: Schema, value: unknown, required = true): unknown {
  const schema = simplified(given);
  const control = controlOf(schema);
  if (isBlank(value)) {
    if (!required) return value;
    if (control === "object") return completed(schema, {});
    if (control === "list") return [completed(schema.items ?? {}, undefined)];
    if (control === "several") return [];
    return control === "boolean" ? false : value;
  }
  if (control === "list" && Array.isArray(value)) {
    const entries = value.map((entry) => completed(schema.items ?? {}, entry));
    return entries.some((entry, at) => entry !== value[at]) ? entries : value;
  }
  if (control !== "object") return value;
  const fields = asObject(value);
  const added = Object.entries(schema.properties ?? {})
    .map(([name, of]) => [name, completed(of, fields[name], !!schema.required?.includes(name))])
    .filter(([name, now]) => now !== fields[name as string]);
  return added.length ? { ...fields, ...Object.fromEntries(added) } : value;
}
