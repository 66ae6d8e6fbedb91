import { Button, Group, Text, VisuallyHidden } from "@mantine/core";
import { useWindowEvent } from "@mantine/hooks";
import { Flag, Play } from "lucide-react";
import { isObject } from "@/api/json";
import type { Draft } from "@/build/editor/draft";
import { SchemaField } from "@/build/editor/SchemaField";
import { valueAt } from "@/build/editor/values";
import { GapButton } from "./editing/GapButton";
import { ProblemNotes, StepCard, toneOf } from "./editing/StepCard";
import { StepPanel } from "./editing/StepPanel";
import { StepPicker } from "./editing/StepPicker";
import { type Arranging, useArranging } from "./editing/useArranging";
import { Board } from "./picture/Board";
import { Card } from "./picture/Card";
import { Panel } from "./picture/Panel";
import { Steps } from "./picture/Steps";
import { useChoice } from "./picture/useChoice";
import { everyNode, problemsByAddress, START, treeOf } from "./tree";

type Props = { draft: Draft };

/** A workflow's steps as a picture to edit. It fills the height of its parent. */
export function Canvas({ draft }: Props) {
  const tree = treeOf(draft.value);
  const nodes = everyNode(tree);
  const choice = useChoice("step");
  const arranging = useArranging(draft, nodes, choice);
  const problems = problemsByAddress(nodes, draft.problems);
  const chosen = nodes.find(({ address }) => address === choice.address);
  const inputs = Object.keys(isObject(draft.value.inputs) ? draft.value.inputs : {});
  const panel = chosen ? (
    <StepPanel
      key={chosen.address}
      {...{ draft, choice, arranging }}
      node={chosen}
      problems={problems.get(chosen.address) ?? []}
    />
  ) : (
    choice.address === START && (
      <Panel title="Start" choice={choice}>
        <SchemaField
          schema={valueAt(draft.schema, ["properties", "inputs"]) as Draft["schema"]}
          root={draft.schema}
          label="Inputs"
          path={["inputs"]}
          draft={draft}
        />
      </Panel>
    )
  );
  return (
    <>
      <Board choice={choice} panel={panel} banner={arranging.held && <Moving {...arranging} />}>
        <Card
          address={START}
          icon={Play}
          title="Start"
          gist={inputs.length ? `Takes ${inputs.join(", ")}` : "Takes no input"}
          choice={choice}
          tone={toneOf(problems.get(START))}
        >
          <ProblemNotes problems={problems.get(START)} />
        </Card>
        <Steps
          lane={tree}
          card={(node) => (
            <StepCard {...{ node, choice, arranging }} problems={problems.get(node.address)} />
          )}
          gap={(gap) => <GapButton gap={gap} arranging={arranging} />}
        />
        <Group gap={6} mt={6} c="dimmed" fz="xs">
          <Flag size={13} /> End
        </Group>
      </Board>
      <StepPicker arranging={arranging} />
      <VisuallyHidden aria-live="polite">{arranging.said}</VisuallyHidden>
    </>
  );
}

function Moving({ held, letGo }: Arranging) {
  useWindowEvent("keydown", ({ key }) => key === "Escape" && letGo());
  return (
    <Group justify="space-between" wrap="nowrap">
      <Text size="sm" truncate>
        Choose a place for <b>{held?.id}</b>
      </Text>
      <Button size="compact-sm" variant="default" flex="none" onClick={letGo}>
        Cancel
      </Button>
    </Group>
  );
}
