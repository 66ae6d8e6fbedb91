type Props = { text: string };

/** What a model or a document wrote. It shows no HTML and loads no image. */
export function Markdown(_props: Props) {
  return <span>PLACEHOLDER</span>;
}
