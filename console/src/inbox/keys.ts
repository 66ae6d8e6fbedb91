import type { KeyboardEvent } from "react";

/** Enter sends, unless it comes with Shift or picks a word in an input method. */
export function isSending({ key, shiftKey, nativeEvent }: KeyboardEvent): boolean {
  return key === "Enter" && !shiftKey && !nativeEvent.isComposing;
}
