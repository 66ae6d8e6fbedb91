import type { Shapes } from "@/api/client";

type Props = {
  run: string;
  action: string;
  /** Called each time that the run ends or waits. */
  onResult?: (result: Shapes["Result"]) => void;
};

/** Follows a run: what it is doing, a stop button, what it waits for, and its outcome. */
export function RunView(_props: Props) {
  return <span>PLACEHOLDER</span>;
}
