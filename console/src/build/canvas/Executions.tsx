import type { Draft } from "@/build/editor/draft";

type Props = { draft: Draft };

/** A workflow's runs, each drawn on its steps. */
export function Executions(_props: Props) {
  return <span>PLACEHOLDER</span>;
}
