import type { ReactNode } from "react";
import type { Json } from "@/api/client";

type Props = {
  /** Names the table for a screen reader, and its export. */
  name: string;
  rows: Json[];
  truncated?: boolean;
  /** More buttons, beside the export. */
  actions?: ReactNode;
  onOpen?: (row: Json) => void;
};

/** Rows that sort and export. Only those in view are drawn. */
export function RowsTable(_props: Props) {
  return <span>PLACEHOLDER</span>;
}
