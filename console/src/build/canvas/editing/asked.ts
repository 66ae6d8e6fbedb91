/** An ask step's fields, between their declarations and the rows of their dialog. */

import type { Json } from "@/api/client";
import { isObject } from "@/api/json";
import { listOf, same } from "@/build/editor/values";
import { numberOrText } from "@/build/editor/yaml/read";
import { textOf } from "@/ui/words";

export const TYPES: Record<string, string> = {
  string: "Text",
  integer: "Whole number",
  decimal: "Decimal number",
  date: "Date",
  datetime: "Date and time",
  boolean: "Yes or no",
  select: "Select",
  "string[]": "Multi-select",
};

export type Row = {
  key: number;
  name: string;
  type: string;
  description: string;
  options: string[];
  required: boolean;
  /** What it was read from. Keys that the dialog does not show are kept. */
  was: { name?: string; declared: Json };
};

export function rowOf(key: number, name?: string, written?: unknown): Row {
  const declared = isObject(written) ? written : {};
  const type = textOf(declared.type) || "string";
  return {
    key,
    name: name ?? "",
    type: type === "string" && "options" in declared ? "select" : type,
    description: textOf(declared.description),
    options: listOf(declared.options).map(textOf),
    required: declared.required === true,
    was: { name, declared },
  };
}

export function rowsOf(fields: unknown): Row[] {
  return Object.entries(isObject(fields) ? fields : {}).map((entry, at) => rowOf(at, ...entry));
}

const needsOptions = ({ type }: Row) => type === "select" || type.endsWith("[]");

export function takesOptions(row: Row): boolean {
  const { declared } = row.was;
  return (
    needsOptions(row) ||
    ("options" in declared && declared.type === row.type && row.type !== "string")
  );
}

export function declarationOf(row: Row): Json {
  const { declared } = row.was;
  const before = rowOf(row.key, row.was.name, declared);
  if (same(before, { ...row, name: before.name })) return declared;
  const isNumber = /^(integer|decimal)/.test(row.type);
  const options = isNumber ? row.options.map(numberOrText) : row.options;
  const kept = row.type === before.type ? declared : { ...declared, ...OF_ONE_TYPE };
  const all = {
    ...kept,
    type: row.type === "string" || row.type === "select" ? undefined : row.type,
    description: row.description.trim() || undefined,
    options: takesOptions(row) && options.length ? options : undefined,
    required: row.required || undefined,
  };
  return Object.fromEntries(Object.entries(all).filter(([, value]) => value !== undefined));
}

const OF_ONE_TYPE = { min: undefined, max: undefined, default: undefined };

const lettersOf = (name: string) => name.toLowerCase().replace(/[^\p{L}\p{N}]/gu, "");

export function faultsOf(row: Row, rows: Row[]): { name?: string; options?: string } {
  const first = rows.find(({ name }) => lettersOf(name) === lettersOf(row.name));
  const repeats = first === row ? undefined : "Another field has this name.";
  return {
    name: lettersOf(row.name) ? repeats : "Give it a name.",
    options: needsOptions(row) && !row.options.length ? "Give it at least one option." : undefined,
  };
}
