import { useState } from "react";
import type { Json } from "@/api/client";
import type { Draft } from "@/build/editor/draft";
import type { Choice } from "../picture/useChoice";
import { addressOf, type Gap, gapInWords, type Node, START } from "../tree";
import { canMove, freeId, moveStep, removeStep, takenNames } from "./edits";

export type Arranging = ReturnType<typeof useArranging>;

/** Adding, moving and removing steps. Each is announced, and leaves the keyboard somewhere near. */
export function useArranging(draft: Draft, nodes: Node[], choice: Choice) {
  const [picking, pick] = useState<Gap>();
  const [holding, setHolding] = useState<{ address: string; of: Json }>();
  const [said, say] = useState("");
  const taken = takenNames(draft.value, nodes);
  // After any other change, such as an undo, the address may be another step's.
  const held = nodes.find((it) => holding?.of === draft.value && it.address === holding.address);

  function insert({ lane, position }: Gap, wish: string, written: Json) {
    const id = freeId(wish, taken);
    draft.insert(lane.path, position, Object.assign({ id }, written, { id }));
    say(`Added ${id}`);
    choice.open(addressOf([...lane.path, position]));
  }
  function move(node: Node, gap: Gap) {
    if (gap.position < 0 || gap.position > gap.lane.steps.length || !canMove(node, gap)) return;
    say(`Moved ${node.id} ${gapInWords(gap)}`);
    choice.leave(moveStep(draft, node, gap));
  }
  return {
    ...{ picking, pick, held, said, taken, insert, move },
    hold: (node: Node) => setHolding({ address: node.address, of: draft.value }),
    letGo: () => setHolding(undefined),
    returnTo({ lane, position }: Gap) {
      const near = lane.steps[position - 1] ?? lane.steps[position];
      choice.focus(near?.address ?? (addressOf(lane.path.slice(0, -1)) || START));
    },
    shift(node: Node, by: 1 | -1) {
      move(node, { lane: node.lane, position: node.position + (by > 0 ? 2 : -1) });
    },
    duplicate({ lane, position, id, written }: Node) {
      insert({ lane, position: position + 1 }, id, written);
    },
    remove(node: Node) {
      removeStep(draft, node);
      say(`Removed ${node.id}. Undo brings it back.`);
      choice.leave(nodes[nodes.indexOf(node) - 1]?.address ?? START);
    },
  };
}
