import { CloseButton, Stack, Title } from "@mantine/core";
import type { KeyboardEvent, ReactNode } from "react";
import classes from "./Board.module.css";
import type { Choice } from "./useChoice";

type Props = { title: string; choice: Choice; actions?: ReactNode; children: ReactNode };

/** Beside the picture, or over it where there is no room for both. */
export function Panel({ title, choice, actions, children }: Props) {
  const closeOnEscape = ({ key, target, currentTarget }: KeyboardEvent) => {
    const from = target as Element;
    const isOwn = currentTarget.contains(from) && !from.matches("[aria-expanded=true], input");
    if (key === "Escape" && isOwn) choice.leave();
  };
  return (
    <section
      className={classes.panel}
      aria-label="Chosen step"
      data-panel
      tabIndex={-1}
      onKeyDown={closeOnEscape}
    >
      <div className={classes.panelHead}>
        <Title order={2} size="h3" flex={1} lineClamp={1}>
          {title}
        </Title>
        {actions}
        <CloseButton aria-label="Close the step" onClick={() => choice.leave()} />
      </div>
      <Stack p="md">{children}</Stack>
    </section>
  );
}
