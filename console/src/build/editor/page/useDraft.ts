import { useMemo, useState } from "react";
import type { Json } from "@/api/client";
import { isObject } from "@/api/json";
import { textOf } from "@/ui/words";
import type { Draft, Path } from "../draft";
import { insertIn, moveIn, renameIn, setIn } from "../yaml/edits";
import { read } from "../yaml/read";
import type { Editing } from "./useEditing";

type Known = Pick<Draft, "kind" | "schema" | "file" | "isSaved" | "problems">;

/** Taking an entry out of a list moves the next to its path, so that is never typing. */
function fieldOf(path: Path, value: unknown): string | undefined {
  const isTyping = typeof path.at(-1) === "string" || value !== undefined;
  return isTyping && typeof value !== "object" ? JSON.stringify(path) : undefined;
}

/** While the text is not valid YAML, the draft has the last value that it had. */
export function useDraft({ text, change }: Editing, known: Known) {
  const parsed = useMemo(() => read(text)?.value, [text]);
  const [last, setLast] = useState<Json>({});
  if (isObject(parsed) && parsed !== last) setLast(parsed);
  const value = isObject(parsed) ? parsed : last;
  const draft: Draft = {
    ...known,
    name: textOf(value.name),
    value,
    set: (path, to) => change((it) => setIn(it, path, to), fieldOf(path, to)),
    insert: (list, position, entry) => change((it) => insertIn(it, list, position, entry)),
    move: (list, from, to) => change((it) => moveIn(it, list, from, to)),
    rename: (path, name) => change((it) => renameIn(it, path, name)),
  };
  return { draft, isReadable: isObject(parsed) };
}
