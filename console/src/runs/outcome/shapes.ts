import type { Json } from "@/api/client";
import { isObject } from "@/api/json";

/** An output has no fixed shape: a Python action may give any keys. So each is told by its own. */
export type Table = { action: string; rows: Json[]; truncated?: boolean };
export type Citation = { file: string; page?: number; section?: string; passage?: string };
export type Made = { id: string; name: string };
export type Call = { action: string; status: string; error?: { code: string; message: string } };

export function isRows(value: unknown): value is Json[] {
  return Array.isArray(value) && value.every(isObject);
}

function listOf<T>(value: unknown, ...texts: string[]): T[] | undefined {
  const fits = (each: Json) => texts.every((key) => typeof each[key] === "string");
  return isRows(value) && value.every(fits) ? (value as T[]) : undefined;
}

const OF_AN_ANSWER = ["scenario", "receipts", "out_of_scope", "declined", "records"];

/** The parts that have a view of their own, and all else as `fields`. */
export function partsOf(action: string, output: Json) {
  const calls = listOf<Call>(output.calls, "action", "status");
  const given = listOf<Table>(output.tables, "action")?.filter(({ rows }) => isRows(rows));
  const isAnswer = Boolean(calls && given && typeof output.text === "string");
  const own = isRows(output.rows) && [
    { action, rows: output.rows, truncated: output.truncated === true },
  ];
  const parts = {
    text: typeof output.text === "string" ? output.text : undefined,
    citations: listOf<Citation>(output.citations, "file"),
    artifacts: listOf<Made>(output.artifacts, "id", "name"),
  };
  const shown = [
    ...Object.entries(parts).flatMap(([key, part]) => (part === undefined ? [] : [key])),
    ...(parts.citations ? ["found"] : []),
    ...(own ? ["rows", "truncated"] : []),
    ...(isAnswer ? ["tables", "calls", "outputs", ...OF_AN_ANSWER] : []),
  ];
  const rest = Object.entries(output).filter(([key]) => !shown.includes(key));
  return {
    ...parts,
    isAnswer,
    tables: [...((isAnswer && given) || []), ...(own || [])],
    calls: (isAnswer && calls) || [],
    fields: isAnswer && isObject(output.outputs) ? output.outputs : Object.fromEntries(rest),
  };
}
