import { useEffect, useId, useState } from "react";
import { useInAddress } from "@/build/overview/queries";

export type Choice = ReturnType<typeof useChoice>;

/** The step whose panel is open, and where the keyboard goes next. */
export function useChoice(parameter: string) {
  const id = useId();
  const [address, setAddress] = useInAddress(parameter);
  const [due, setDue] = useState<{ selector: string }>();
  useEffect(() => {
    if (!due) return;
    // A menu or a dialog that closes gives the focus back first.
    const frame = requestAnimationFrame(() => {
      const picture = document.getElementById(id);
      picture?.querySelector("[data-chosen]")?.scrollIntoView({ block: "nearest" });
      picture?.querySelector<HTMLElement>(due.selector)?.focus();
    });
    return () => cancelAnimationFrame(frame);
  }, [due, id]);
  const focus = (card: string) => setDue({ selector: `[data-address="${CSS.escape(card)}"]` });
  return {
    id,
    address,
    focus,
    open(card: string) {
      setAddress(card);
      setDue({ selector: "[data-panel]" });
    },
    /** Closes the panel, and leaves the keyboard on a card. */
    leave(card = address) {
      setAddress(null);
      focus(card);
    },
  };
}
