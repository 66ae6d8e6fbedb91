type Props = { run?: string };

/** The thumbs that people gave, for builders: all of them, or those of one run. */
export function FeedbackList(_props: Props) {
  return <span>PLACEHOLDER</span>;
}
