/** Unsaved changes, kept in the browser for each user until they are saved or discarded. */

import { useSyncExternalStore } from "react";
import { isObject } from "@/api/json";
import { useMe } from "@/api/me";

export type Kept = {
  /** What was saved when the changes began. */
  base: string;
  text: string;
  /** The file that was chosen for a new definition. */
  file?: string;
};

const PREFIX = "deskhand-draft ";
const listeners = new Set<() => void>();
const unstored = new Set<string>();
let drafts = stored();

function stored(): ReadonlyMap<string, Kept> {
  const found = new Map<string, Kept>();
  try {
    for (const key of Object.keys(localStorage).filter((each) => each.startsWith(PREFIX))) {
      const kept: unknown = JSON.parse(localStorage.getItem(key) ?? "null");
      if (isObject(kept) && typeof kept.text === "string") found.set(key, kept as Kept);
    }
  } catch {
    // A browser may refuse its storage. Drafts then last as long as the tab.
  }
  return found;
}

function publish(next: ReadonlyMap<string, Kept>) {
  drafts = next;
  for (const listener of listeners) listener();
}

function keep(key: string, kept: Kept | undefined) {
  const next = new Map(drafts);
  if (kept) next.set(key, kept);
  else next.delete(key);
  unstored.delete(key);
  try {
    if (kept) localStorage.setItem(key, JSON.stringify(kept));
    else localStorage.removeItem(key);
  } catch {
    if (kept) unstored.add(key);
  }
  publish(next);
}

addEventListener("storage", () => {
  publish(new Map([...stored(), ...[...drafts].filter(([key]) => unstored.has(key))]));
});
addEventListener("beforeunload", (event) => {
  if (unstored.size) event.preventDefault();
});

function subscribe(listener: () => void) {
  listeners.add(listener);
  return () => listeners.delete(listener);
}

/** Each draft is known by the address of its editor. */
export function useKept() {
  const own = `${PREFIX}${encodeURIComponent(useMe().user)} `;
  const all = useSyncExternalStore(subscribe, () => drafts);
  return {
    addresses: [...all.keys()].filter((it) => it.startsWith(own)).map((it) => it.slice(own.length)),
    get: (address: string) => drafts.get(own + address),
    set: (address: string, kept: Kept | undefined) => keep(own + address, kept),
  };
}
