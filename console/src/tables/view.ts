import { useCallback, useMemo } from "react";
import { navigate, useSearch } from "wouter/use-browser-location";
import type { Json, Shapes } from "@/api/client";
import { parseExactly } from "@/api/json";
import type { Sort } from "@/ui/rows/columns";

export type Filter = Shapes["TableFilter"];

/** What is shown of a table. All of it lives in the address. */
export type View = {
  search: string;
  where: Filter[];
  sort: Sort | null;
  action: string | null;
  input: Json | null;
  record: Json | null;
  adding: boolean;
};

export type ChangeView = (change: Partial<View>, how?: { replace: boolean }) => void;

export function useView(): [View, ChangeView] {
  const query = useSearch();
  const change = useCallback<ChangeView>((changed, how) => {
    const address = written({ ...read(location.search), ...changed });
    navigate(location.pathname + (address && `?${address}`), how);
  }, []);
  return [useMemo(() => read(query), [query]), change];
}

function read(query: string): View {
  const given = new URLSearchParams(query);
  const field = given.get("sort");
  const filters = given.getAll("where").map(objectIn);
  return {
    search: given.get("search") ?? "",
    where: filters.filter((it): it is Filter => typeof it?.field === "string"),
    sort: field ? { field, descending: given.has("descending") } : null,
    action: given.get("action"),
    input: objectIn(given.get("input")),
    record: objectIn(given.get("record")),
    adding: given.has("new"),
  };
}

function objectIn(text: string | null): Json | null {
  try {
    const value = parseExactly(text ?? "null");
    return typeof value === "object" ? (value as Json | null) : null;
  } catch {
    return null;
  }
}

function written(view: View): string {
  const parts: [string, unknown][] = [
    ["action", view.action],
    ["input", view.input],
    ["search", view.search],
    ...view.where.map((filter): [string, unknown] => ["where", filter]),
    ["sort", view.sort?.field],
    ["descending", view.sort?.descending],
    ["record", view.record],
    ["new", view.adding],
  ];
  const said = parts
    .filter(([, value]) => value)
    .map(([name, value]) => [name, typeof value === "string" ? value : JSON.stringify(value)]);
  return new URLSearchParams(said).toString();
}
