import type { Json } from "@/api/client";
import { RowsTable } from "@/ui/RowsTable";
import { labelOf } from "@/ui/words";

type Props = {
  /** An entry of an answer's `tables`, or an action's rows with its name and `input`. */
  table: { action: string; rows: Json[]; truncated?: boolean; input?: Json };
  run: string | null;
};

/** The rows that an action gave, with the link to their table, form or address. */
export function ActionRows({ table }: Props) {
  return <RowsTable name={labelOf(table.action)} rows={table.rows} truncated={table.truncated} />;
}
