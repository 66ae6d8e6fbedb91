import { Text } from "@mantine/core";
import { CircleAlert, Lightbulb } from "lucide-react";
import type { ReactNode } from "react";
import classes from "./Editor.module.css";
import { Prose } from "./Prose";

/** Its children lead to the place. */
type Props = { message: string; advice: boolean; children?: ReactNode };

export function ProblemRow({ message, advice, children }: Props) {
  const Icon = advice ? Lightbulb : CircleAlert;
  const color = `var(--mantine-color-${advice ? "yellow-text" : "error"})`;
  return (
    <div className={classes.problem}>
      <Icon size={15} color={color} role="img" aria-label={advice ? "Advice" : "Mistake"} />
      <Text size="sm">
        <Prose text={message} />
      </Text>
      {children}
    </div>
  );
}
