import { CircleAlert } from "lucide-react";
import { labelOf } from "@/ui/words";
import classes from "../Runs.module.css";
import type { Call } from "./shapes";

/** A model's own mistakes, which are no news once it has put them right. */
const SLIPS = ["invalid_input", "invalid_query"];

/** Whatever a model says of it, the user learns of a call that did not go through. */
export function Undone({ calls, text }: { calls: Call[]; text: string }) {
  const reasons = calls.flatMap(({ action, error }, position) => {
    const wasMended = calls
      .slice(position)
      .some((later) => later.action === action && later.status === "done");
    const wasASlip = wasMended && SLIPS.includes(error?.code ?? "");
    if (!error || wasASlip || error.code === "repeated" || text.includes(error.message)) return [];
    return [`“${labelOf(action)}” did not go through. ${error.message}`];
  });
  if (reasons.length === 0) return null;
  return (
    <ul className={classes.receipts} aria-label="Not done">
      {[...new Set(reasons)].map((reason) => (
        <li key={reason} className={classes.receipt}>
          <CircleAlert size={15} color="var(--mantine-color-yellow-text)" />
          <span>{reason}</span>
        </li>
      ))}
    </ul>
  );
}
