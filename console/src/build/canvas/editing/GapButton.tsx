import { ActionIcon, Button } from "@mantine/core";
import { CornerDownRight, Plus } from "lucide-react";
import { type Gap, gapInWords } from "../tree";
import { canMove } from "./edits";
import type { Arranging } from "./useArranging";

/** Adds a step between two others, or takes the one that is being moved. */
export function GapButton({ gap, arranging }: { gap: Gap; arranging: Arranging }) {
  const { held, move, pick } = arranging;
  const label = `Add a step ${gapInWords(gap)}`;
  if (held && canMove(held, gap)) {
    return (
      <Button
        size="compact-xs"
        h={26}
        px="md"
        radius="xl"
        leftSection={<CornerDownRight size={13} />}
        aria-label={`Move here, ${gapInWords(gap)}`}
        onClick={() => move(held, gap)}
        onDragOver={(event) => event.preventDefault()}
        onDrop={(event) => {
          event.preventDefault();
          move(held, gap);
        }}
      >
        Move here
      </Button>
    );
  }
  if (gap.lane.owner === undefined && !gap.lane.steps.length) {
    return (
      <Button my="sm" leftSection={<Plus size={16} />} onClick={() => pick(gap)}>
        Add the first step
      </Button>
    );
  }
  return (
    <ActionIcon
      size={26}
      radius="xl"
      variant="default"
      aria-label={label}
      title={label}
      disabled={held !== undefined}
      onClick={() => pick(gap)}
    >
      <Plus size={14} />
    </ActionIcon>
  );
}
