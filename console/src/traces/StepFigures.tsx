import { VisuallyHidden } from "@mantine/core";
import {
  Bot,
  Database,
  Eye,
  Hand,
  type LucideIcon,
  Save,
  Search,
  Send,
  Sparkles,
  Workflow,
  Zap,
} from "lucide-react";
import { duration } from "@/ui/words";
import { type Step, spanOf } from "./steps";
import classes from "./Tree.module.css";

const ICONS: Record<string, LucideIcon> = {
  agent: Bot,
  model: Sparkles,
  pause: Hand,
  commit: Save,
  rehearsal: Eye,
  lookup: Search,
  search: Search,
  send: Send,
  step: Workflow,
  workflow: Workflow,
  retrieve: Database,
  sql: Database,
  explore: Database,
};

/** A step's name, tokens and time, as one row of the tree. */
export function StepFigures({ step, scale }: { step: Step; scale: (moment: number) => number }) {
  const [Icon, span] = [ICONS[step.kind] ?? Zap, spanOf(step)];
  const [from, to] = [scale(span.from) * 100, scale(span.to) * 100];
  const tokens = (step.input_tokens ?? 0) + (step.output_tokens ?? 0);
  return (
    <>
      <Icon size={14} className={classes.icon} />
      <span className={classes.name} title={`${step.kind} ${step.name}`}>
        {step.name}{" "}
        <span className={classes.kind}>{step.status === "done" ? step.kind : step.status}</span>
      </span>
      {tokens > 0 && (
        <span className={classes.tokens} title="Tokens">
          {tokens.toLocaleString()} tok<VisuallyHidden>ens</VisuallyHidden>
        </span>
      )}
      <span className={classes.track}>
        <span
          data-kind={step.kind}
          style={{ left: `${Math.min(from, 98)}%`, width: `${to - from}%` }}
        />
      </span>
      <span className={classes.seconds}>{step.seconds === null ? "" : duration(step.seconds)}</span>
    </>
  );
}
