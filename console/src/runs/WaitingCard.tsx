import type { Shapes } from "@/api/client";

type Props = {
  run: string;
  waiting: Shapes["Waiting"];
  /** Called once the answer is recorded. The run goes on in the background. */
  onAnswered: () => void;
};

/** An approval, choice, question or task, with the means to answer it. */
export function WaitingCard(_props: Props) {
  return <span>PLACEHOLDER</span>;
}
