import { type ReactNode, useMemo, useState } from "react";
import type { Json } from "@/api/client";
import { columnsOf, type Sort, sorted } from "./rows/columns";
import { exportCsv } from "./rows/csv";
import { Frame } from "./rows/Frame";
import { Grid } from "./rows/Grid";
import { counted } from "./words";

type Props = {
  /** Names the table for a screen reader, and its export. */
  name: string;
  rows: Json[];
  truncated?: boolean;
  /** More buttons, beside the export. */
  actions?: ReactNode;
  onOpen?: (row: Json) => void;
  maxHeight?: string;
};

/** Rows that sort and export. Only those in view are drawn. */
export function RowsTable({ name, rows, truncated, actions, onOpen, maxHeight = "25rem" }: Props) {
  const [sort, setSort] = useState<Sort | null>(null);
  const columns = useMemo(() => columnsOf(rows), [rows]);
  const inOrder = useMemo(() => {
    const column = columns.find((it) => it.name === sort?.field);
    return column && sort ? sorted(rows, column, sort.descending) : rows;
  }, [rows, columns, sort]);

  const count = counted(rows.length, "row");
  if (rows.length === 0) return <Frame count="No rows" actions={actions} />;
  const names = columns.map((it) => it.name);
  return (
    <Frame
      count={truncated ? `The first ${count}. There are more.` : count}
      actions={actions}
      onExport={() => exportCsv(name, names, inOrder)}
    >
      <Grid {...{ name, columns, sort, onOpen, maxHeight }} rows={inOrder} onSort={setSort} />
    </Frame>
  );
}
