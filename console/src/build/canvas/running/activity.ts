/** Reads from an agent's part of a trace what it did, and whose words its answer is. */
import type { Json, Shapes } from "@/api/client";
import { everyStep, type Step } from "@/traces/steps";

const ASKS_ANOTHER = ["agent", "agent_tool"];
/** The runtime's own work between the calls. */
const NO_CALLS = ["model", "route", "plan", "output", "pause"];

function textIn(step: Step, key: string): string {
  const value = (step.output as Json | null)?.[key];
  return typeof value === "string" ? value.trim() : "";
}

export function thoughtsIn(step: Step): string {
  return step.kind === "model" ? textIn(step, "reasoning") : "";
}

/** Its reasoning and its calls in order, with those of the agents that it asked. */
export function activityOf(agent: Step): Step[] {
  return agent.steps.flatMap((step) => {
    if (NO_CALLS.includes(step.kind)) return thoughtsIn(step) ? [step] : [];
    const isWrapped = agent.kind === "agent_tool" && step.kind === "agent";
    const inner = ASKS_ANOTHER.includes(step.kind) ? activityOf(step) : [];
    return isWrapped ? inner : [step, ...inner];
  });
}

/** The runtime may write the answer itself, or add lines beneath a model's reply. */
export function passagesOf(agent: Step): Shapes["TextPassage"][] {
  const text = textIn(agent, "text");
  const reply = everyStep([agent])
    .filter(({ kind }) => kind === "model")
    .map((step) => textIn(step, "text"))
    .findLast((words) => words && `${text}\n`.startsWith(`${words}\n`));
  const passages = [
    { text: reply ?? "", by_model_of: agent.name },
    { text: text.slice(reply?.length).trim(), by_model_of: null },
  ];
  return passages.filter((each) => each.text);
}
