import type { Draft } from "@/build/editor/draft";

type Props = { draft: Draft };

/** A workflow's steps as a picture to edit. It fills the height of its parent. */
export function Canvas(_props: Props) {
  return <span>PLACEHOLDER</span>;
}
