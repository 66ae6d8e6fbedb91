import { useRef, useState } from "react";
import { useKept } from "../kept";

const MOST_UNDONE = 200;

export type Editing = ReturnType<typeof useEditing>;

/** The text in an editor. `saved` is what the file has, or what a new definition starts as. */
export function useEditing(address: string, saved: string) {
  const store = useKept();
  const [earlier, setEarlier] = useState<{ base: string; text: string }[]>([]);
  const typing = useRef<{ field: string; from: string; to: string }>(undefined);
  const isMidway = useRef(false);
  // Several changes may come before the next render.
  const now = () => store.get(address) ?? { base: saved, text: saved };
  const put = (text: string, base: string) => {
    const { file } = now();
    store.set(address, text === saved && !file ? undefined : { base, text, file });
  };
  /** One press may make several changes, as when it moves a step. They are undone together. */
  const remember = (state: { base: string; text: string }) => {
    if (!isMidway.current) setEarlier((all) => [...all.slice(1 - MOST_UNDONE), state]);
    isMidway.current = true;
    queueMicrotask(() => {
      isMidway.current = false;
    });
  };

  /** Changes to one `field` in a row are one change, and each starts from the text before them,
   * so that a value which was empty or quoted for a moment leaves no trace. */
  const change = (edit: (text: string) => string, field?: string) => {
    const { text, base } = now();
    const last = typing.current;
    const goesOn = last !== undefined && last.field === field && last.to === text;
    const from = goesOn ? last.from : text;
    const to = edit(from);
    if (to === text) return;
    typing.current = field ? { field, from, to } : undefined;
    if (!goesOn) remember({ base, text });
    put(to, base);
  };
  const previous = earlier.at(-1);
  const undo = () => {
    typing.current = undefined;
    if (previous) put(previous.text, previous.base);
    setEarlier(earlier.slice(0, -1));
  };
  const discard = () => {
    typing.current = undefined;
    setEarlier([]);
    store.set(address, undefined);
  };
  /** Goes on from what the file has now. */
  const rebase = (text: string) => {
    setEarlier([...earlier, now()]);
    put(text, saved);
  };
  /** What was typed while it was being saved is a draft still, perhaps at a new address. */
  const markSaved = (sent: string, written: string, at: string) => {
    const text = store.get(address)?.text ?? sent;
    discard();
    if (text !== sent) store.set(at, { base: written, text });
  };
  return {
    ...now(),
    isChanged: now().text !== saved,
    change,
    undo: previous && undo,
    rebase,
    markSaved,
    discard,
    chooseFile: (file: string) => store.set(address, { ...now(), file }),
  };
}
