import { Modal } from "@mantine/core";
import { Bot, Zap } from "lucide-react";
import type { Json } from "@/api/client";
import { kindLabel } from "@/build/editor/kinds";
import { firstSentence } from "@/build/editor/Prose";
import { useCatalogue } from "@/build/overview/queries";
import { Failed } from "@/ui/states";
import { AGENT_KINDS, SORTS } from "../sorts";
import { type Gap, gapInWords } from "../tree";
import { type Entry, SearchList } from "./SearchList";
import type { Arranging } from "./useArranging";

export function StepPicker({ arranging }: { arranging: Arranging }) {
  const catalogue = useCatalogue();
  const { picking, pick, insert } = arranging;
  if (!picking) return null;
  const adding = (wish: string, written: Json) => () => {
    pick(undefined);
    insert(picking, wish, written);
  };
  const sorts = SORTS.map(
    ({ key, title, about, icon, id, start }): Entry => ({
      ...{ title, about, icon, tag: key, group: "Steps" },
      choose: adding(id, start ?? { [key]: "" }),
    }),
  );
  const actions = (catalogue.data ?? []).map(({ name, kind, description }): Entry => {
    const isAnAgent = AGENT_KINDS.includes(kind) && !name.includes(".");
    return {
      title: name,
      about: firstSentence(description),
      tag: kindLabel(kind),
      group: "Actions and agents",
      icon: isAnAgent ? Bot : Zap,
      choose: adding(name, { [isAnAgent ? "ask" : "call"]: name }),
    };
  });
  const cancel = (gap: Gap) => {
    pick(undefined);
    arranging.returnTo(gap);
  };
  return (
    <Modal
      opened
      centered={false}
      size="lg"
      title={`Add a step ${gapInWords(picking)}`}
      returnFocus={false}
      onClose={() => cancel(picking)}
    >
      <Failed error={catalogue.error} retry={catalogue.refetch} />
      <SearchList
        label="Find a step or an action"
        entries={[...sorts, ...actions]}
        height="60dvh"
      />
    </Modal>
  );
}
