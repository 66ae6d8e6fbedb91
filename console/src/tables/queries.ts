import { keepPreviousData, useInfiniteQuery, useQuery } from "@tanstack/react-query";
import { api, got, type Json, type Shapes } from "@/api/client";
import { useListing } from "@/api/listing";
import type { View } from "./view";

export type Layout = Shapes["TableLayout"];
export type StoredRecord = Shapes["TableRecord"];

const MOST_EXPORTED_ROWS = 100_000;
const ROWS_A_PAGE = 200;
const ROWS_A_PAGE_OF_AN_EXPORT = 5_000;

export function useLayout(table: string) {
  return useQuery({
    queryKey: ["table layout", table],
    queryFn: () => got(api.GET("/api/tables/layout", { params: { query: { table } } })),
  });
}

function wanted(table: string, { search, where, sort, action, input }: View) {
  return { table, search, where, order: sort ? [sort] : [], action, input: input ?? {} };
}

export function useRows(table: string, view: View) {
  const asked = wanted(table, view);
  return useInfiniteQuery({
    queryKey: ["table", table, "rows", asked],
    queryFn: ({ pageParam: offset, signal }) =>
      got(api.POST("/api/tables/rows", { body: { ...asked, offset, limit: ROWS_A_PAGE }, signal })),
    initialPageParam: 0,
    getNextPageParam: (last, _all, offset) => (last.more ? offset + last.rows.length : undefined),
    placeholderData: keepPreviousData,
    // Each page that was scrolled through would be read again.
    refetchOnWindowFocus: (query) => query.state.data?.pages.length === 1,
    gcTime: 0,
  });
}

export async function allRows(table: string, view: View): Promise<Json[]> {
  const rows: Json[] = [];
  for (let more = true; more; ) {
    const body = { ...wanted(table, view), offset: rows.length, limit: ROWS_A_PAGE_OF_AN_EXPORT };
    const page = await got(api.POST("/api/tables/rows", { body }));
    rows.push(...page.rows);
    if ((page.total ?? rows.length) > MOST_EXPORTED_ROWS) {
      const most = MOST_EXPORTED_ROWS.toLocaleString();
      throw new Error(`An export can hold ${most} rows. Add a filter, and try again.`);
    }
    more = page.more;
  }
  return rows;
}

function fetchRecord(table: string, key: Json) {
  const query = { table, key: JSON.stringify(key) };
  return got(api.GET("/api/tables/record", { params: { query } }));
}

export function useRecord(table: string, key: Json) {
  return useQuery({
    queryKey: ["table", table, "record", key],
    queryFn: () => fetchRecord(table, key),
    gcTime: 0,
  });
}

export function useHistory(table: string, key: Json) {
  return useListing(["table", table, "history", key], (cursor) => {
    const query = { table, key: JSON.stringify(key), cursor };
    return got(api.GET("/api/tables/history", { params: { query } }));
  });
}

export function keyOf(layout: Layout, row: Json): Json {
  return Object.fromEntries(layout.key.map((field) => [field, row[field]]));
}
