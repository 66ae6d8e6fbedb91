import { useState } from "react";
import type { Json, Shapes } from "@/api/client";
import { completed, type Schema } from "./fields/schema";

type Button = Shapes["FormButton"];
type Fill = { button: Button; before: unknown; after: unknown };

/** A form's values. A field counts as filled in by a button until somebody changes it. */
export function useFilling(schema: Schema, first: () => Json) {
  const [{ values, fills }, set] = useState(() => ({
    values: first(),
    fills: new Map<string, Fill>(),
  }));
  const standing = [...fills].filter(([name, { after }]) => values[name] === after);
  const filledBy = (button: Button) => standing.filter(([, it]) => it.button.name === button.name);

  const fill = (button: Button, given: Json) =>
    set((now) => {
      const next = completed(schema, { ...now.values, ...given }) as Json;
      const added = Object.keys(given).map((name): [string, Fill] => {
        const earlier = now.fills.get(name);
        // After a second press, an undo still leads back to what the person had typed.
        const isUntouched = earlier && earlier.after === now.values[name];
        const before = isUntouched ? earlier.before : now.values[name];
        return [name, { button, before, after: next[name] }];
      });
      return { values: next, fills: new Map([...now.fills, ...added]) };
    });

  const undo = (button: Button) => {
    const undone = new Map(filledBy(button));
    const restored = Object.fromEntries([...undone].map(([name, it]) => [name, it.before]));
    const kept = standing.filter(([name]) => !undone.has(name));
    set({ values: { ...values, ...restored }, fills: new Map(kept) });
  };

  return {
    values,
    change: (changed: Json) => set((now) => ({ ...now, values: changed })),
    marks: standing.map(([name, { button }]) => ({ name, action: button.action })),
    filledBy: (button: Button) => filledBy(button).map(([name]) => name),
    fill,
    undo,
  };
}
