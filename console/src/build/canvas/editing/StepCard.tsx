import { CircleAlert, TriangleAlert } from "lucide-react";
import type { DragEvent, KeyboardEvent } from "react";
import type { DraftProblem } from "@/build/editor/draft";
import { Prose } from "@/build/editor/Prose";
import { Card, lookOf, Note } from "../picture/Card";
import type { Choice } from "../picture/useChoice";
import type { Node } from "../tree";
import { StepMenu } from "./StepMenu";
import type { Arranging } from "./useArranging";

type Props = { node: Node; choice: Choice; arranging: Arranging; problems?: DraftProblem[] };

const DIRECTIONS: Record<string, 1 | -1> = { ArrowUp: -1, ArrowDown: 1 };

export function StepCard({ node, choice, arranging, problems }: Props) {
  const onKeyDown = (event: KeyboardEvent) => {
    const by = DIRECTIONS[event.key];
    if (event.key === "Delete" && !event.repeat) arranging.remove(node);
    if (!by) return;
    event.preventDefault();
    if (event.altKey) return arranging.shift(node, by);
    const picture = document.getElementById(choice.id);
    const cards = [...(picture?.querySelectorAll<HTMLElement>("[data-address]") ?? [])];
    cards[cards.indexOf(event.currentTarget as HTMLElement) + by]?.focus();
  };
  const onDragStart = ({ dataTransfer }: DragEvent) => {
    dataTransfer.setData("application/x-step", node.address);
    arranging.hold(node);
  };
  return (
    <Card
      {...lookOf(node)}
      choice={choice}
      tone={arranging.held === node ? "faint" : toneOf(problems)}
      corner={<StepMenu {...{ node, choice, arranging }} />}
      button={{ onKeyDown, onDragStart, onDragEnd: arranging.letGo, draggable: true }}
    >
      <ProblemNotes problems={problems} />
    </Card>
  );
}

export function toneOf(problems: DraftProblem[] = []) {
  if (!problems.length) return undefined;
  return problems.every(({ advice }) => advice) ? "yellow" : "red";
}

export function ProblemNotes({ problems = [] }: { problems?: DraftProblem[] }) {
  return problems.map(({ message, advice, path }) => (
    <Note
      key={`${path} ${message}`}
      icon={advice ? TriangleAlert : CircleAlert}
      label={advice ? "Advice" : "Mistake"}
      color={advice ? "yellow" : "red"}
    >
      <Prose text={message} />
    </Note>
  ));
}
