import type { Json } from "@/api/client";

type Props = {
  /** Plotly's `data` and `layout`. */
  figure: Json;
  label: string;
  height?: number;
};

/** The charts' library loads with the first of these. */
export function Chart(_props: Props) {
  return <span>PLACEHOLDER</span>;
}
