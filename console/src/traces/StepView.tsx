import type { Shapes } from "@/api/client";

type Props = { step: Shapes["Step"] };

/** One step of a trace in full: its input and output, or a model's request and response. */
export function StepView(_props: Props) {
  return <span>PLACEHOLDER</span>;
}
