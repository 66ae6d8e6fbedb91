import { TextInput } from "@mantine/core";
import { useState } from "react";
import type { Draft } from "@/build/editor/draft";
import type { Node } from "../tree";
import { isAnId, renameStep } from "./edits";

type Props = { draft: Draft; node: Node; taken: string[] };

/** It is changed when the typing ends, since a name on the way may be another step's. */
export function IdField({ draft, node, taken }: Props) {
  const [typed, setTyped] = useState<string>();
  const id = typed?.trim() ?? node.id;
  const fault = id === node.id ? undefined : faultOf(id, taken);
  const settle = () => {
    if (fault) return;
    if (id !== node.id) renameStep(draft, node, id);
    setTyped(undefined);
  };
  return (
    <TextInput
      label="Id"
      description="Later steps read it by this name, and follow a change."
      spellCheck={false}
      autoCapitalize="none"
      value={typed ?? node.id}
      error={fault}
      onChange={(event) => setTyped(event.currentTarget.value)}
      onBlur={settle}
      onKeyDown={({ key }) => key === "Enter" && settle()}
    />
  );
}

function faultOf(id: string, taken: string[]): string | undefined {
  if (!isAnId(id)) return "Use letters, digits and _, and start with neither a digit nor user_.";
  return taken.includes(id) ? "That name is taken." : undefined;
}
