import { useCallback, useSyncExternalStore } from "react";
import { newKey, type Shapes } from "@/api/client";
import { useMeQuery } from "@/api/me";
import { stored } from "@/api/stored";

/** `key` changes with the words, so that sending the same draft again starts nothing new. */
export type Draft = { text: string; files: Shapes["Upload"][]; key: string };
export type ChangeDraft = (change: (draft: Draft) => Partial<Draft>) => void;

export const EMPTY: Draft = { text: "", files: [], key: "" };

const drafts = new Map<string, Draft>();
const listeners = new Set<() => void>();

/** What is not yet sent. It outlasts a reload, and ends with the tab. */
export function useDraft(place: string): [Draft, ChangeDraft] {
  const name = JSON.stringify(["draft", useMeQuery().data?.user, place]);
  const change: ChangeDraft = useCallback(
    (changed) => write(name, { ...read(name), key: newKey(), ...changed(read(name)) }),
    [name],
  );
  return [useSyncExternalStore(listen, () => read(name)), change];
}

function listen(listener: () => void) {
  listeners.add(listener);
  return () => listeners.delete(listener);
}

function read(name: string): Draft {
  if (!drafts.has(name)) {
    drafts.set(name, stored(() => JSON.parse(sessionStorage.getItem(name) ?? "null")) ?? EMPTY);
  }
  return drafts.get(name) ?? EMPTY;
}

function write(name: string, draft: Draft) {
  drafts.set(name, draft);
  const isEmpty = !draft.text && draft.files.length === 0;
  stored(() =>
    isEmpty ? sessionStorage.removeItem(name) : sessionStorage.setItem(name, JSON.stringify(draft)),
  );
  for (const listener of listeners) listener();
}
