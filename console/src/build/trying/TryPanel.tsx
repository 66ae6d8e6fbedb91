import type { Draft } from "@/build/editor/draft";

type Props = { draft: Draft };

/** Tries a definition with its unsaved changes. Shows nothing for a kind that cannot be tried. */
export function TryPanel(_props: Props) {
  return <span>PLACEHOLDER</span>;
}
