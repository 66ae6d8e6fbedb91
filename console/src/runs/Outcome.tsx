import type { Shapes } from "@/api/client";

type Props = { action: string; result: Shapes["Result"] };

/** What a run gave: text, tables, charts, images, citations and receipts, or why it failed. */
export function Outcome(_props: Props) {
  return <span>PLACEHOLDER</span>;
}
