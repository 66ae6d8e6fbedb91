type Props = { action: string };

/** Marks what a model wrote. It opens the action's purpose, the data that it sends and to whom. */
export function AiMark(_props: Props) {
  return <span>PLACEHOLDER</span>;
}
