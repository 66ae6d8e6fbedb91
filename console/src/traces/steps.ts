import type { Shapes } from "@/api/client";
import { counted } from "@/ui/words";

export type Step = Shapes["Step"];
export type Span = { from: number; to: number };

export function everyStep(steps: Step[]): Step[] {
  return steps.flatMap((step) => [step, ...everyStep(step.steps)]);
}

/** Of a step and all beneath it. */
export function usageOf(step: Step): Shapes["Usage"] {
  const asked = everyStep([step]).filter(({ kind }) => kind === "model");
  return {
    model_calls: asked.length,
    input_tokens: asked.reduce((sum, each) => sum + (each.input_tokens ?? 0), 0),
    output_tokens: asked.reduce((sum, each) => sum + (each.output_tokens ?? 0), 0),
  };
}

export function tokensInWords({ input_tokens, output_tokens }: Shapes["Usage"]): string {
  return `${counted(input_tokens, "token")} in, ${output_tokens.toLocaleString()} out`;
}

/** A step's `seconds` leave out its pauses, so it lasts at least until its last step has ended. */
export function spanOf(step: Step): Span {
  const from = Date.parse(step.started_at);
  const ends = step.steps.map((inner) => spanOf(inner).to);
  return { from, to: ends.reduce((a, b) => Math.max(a, b), from + (step.seconds ?? 0) * 1000) };
}

/** The run's last try, or where its failure began. */
export function mostTelling(steps: Step[]): Step | undefined {
  const last = steps.at(-1);
  return last?.status === "failed" ? causeIn(last) : last;
}

function causeIn(failed: Step): Step {
  const inner = failed.steps.findLast(({ status }) => status === "failed");
  return inner ? causeIn(inner) : failed;
}

const LONGEST_GAP_MS = 1_000;

/** Gives a moment's place from 0 to 1. A wait of days would flatten every bar, so it is shortened. */
export function timeScale(steps: Step[]): (moment: number) => number {
  const own = everyStep(steps).map((step) => {
    const from = Date.parse(step.started_at);
    return { from, to: from + (step.seconds ?? 0) * 1000 };
  });
  own.sort((a, b) => a.from - b.from);
  const start = own[0]?.from ?? 0;
  const gaps: Span[] = [];
  let [reached, busy] = [start, 0];
  for (const { from, to } of own) {
    if (from - reached > LONGEST_GAP_MS) gaps.push({ from: reached, to: from });
    else busy += Math.max(0, from - reached);
    busy += Math.max(0, to - Math.max(from, reached));
    reached = Math.max(reached, to);
  }
  const kept = busy / 10 / Math.max(gaps.length, 1);
  const shortened = (moment: number) =>
    gaps.reduce(
      (at, gap) => (gap.to <= moment ? at - (gap.to - gap.from) + kept : at),
      moment - start,
    );
  const whole = shortened(reached) || 1;
  return (moment) => shortened(moment) / whole;
}
