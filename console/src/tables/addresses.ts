import type { Json } from "@/api/client";
import { tablePath } from "@/ui/links";

/** One record, by its key as a receipt gives it: `recordPath("orders", { id: 7 })`. */
export function recordPath(table: string, key: Json): string {
  return `${tablePath(table)}?${new URLSearchParams({ record: JSON.stringify(key) })}`;
}

/** The records that an action lists for this input. */
export function listedPath(table: string, action: string, input: Json): string {
  return `${tablePath(table)}?${new URLSearchParams({ action, input: JSON.stringify(input) })}`;
}
