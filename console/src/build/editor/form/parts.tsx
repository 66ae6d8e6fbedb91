import { ActionIcon, Button, Text, UnstyledButton, VisuallyHidden } from "@mantine/core";
import { ChevronRight, CircleAlert, type LucideIcon, Plus, X } from "lucide-react";
import { type ReactNode, useState } from "react";
import { isObject } from "@/api/json";
import { textOf } from "@/ui/words";
import { same, valueAt } from "../values";
import { Field, type FieldProps } from "./Field";
import classes from "./Form.module.css";
import { problemsWithin } from "./Frame";

type SmallProps = { label: string; icon?: LucideIcon; disabled?: boolean; onClick: () => void };

export function SmallButton({ label, icon: Icon = X, ...rest }: SmallProps) {
  return (
    <ActionIcon
      variant="subtle"
      color="gray"
      className={classes.small}
      aria-label={label}
      title={label}
      {...rest}
    >
      <Icon size={14} />
    </ActionIcon>
  );
}

export const ADD_BUTTON = {
  variant: "subtle",
  size: "compact-sm",
  leftSection: <Plus size={14} />,
  className: classes.add,
};

export function AddButton({ to, onClick }: { to: string; onClick: () => void }) {
  return (
    <Button {...ADD_BUTTON} aria-label={`Add to ${to}`} onClick={onClick}>
      Add
    </Button>
  );
}

/** What a list or a map becomes without entries. To some keys, none and unset are opposites. */
export function emptied({ schema, required, isEntry }: FieldProps, empty: object) {
  const isLikeUnset = same(schema.default, empty) && !schema["x-needs-a-value"];
  return isLikeUnset && !required && !isEntry ? undefined : empty;
}

/** Moves the keyboard into a field that has just appeared. */
export function focusWithin(holder: Element | null | undefined) {
  const first = (selector: string) => holder?.querySelector<HTMLElement>(selector);
  (first("input:not([type=hidden]), textarea") ?? first("button"))?.focus();
}

function summaryOf(value: unknown): string {
  const parts = isObject(value) ? Object.entries(value) : [];
  const told = parts.map(([key, each]) => {
    const entries = [each].flat();
    const isPlain = entries.length > 0 && entries.every((it) => typeof it !== "object");
    return isPlain ? `${key}: ${entries.map(textOf).join(", ")}` : key;
  });
  return told.join(" · ");
}

/** An entry with settings of its own, folded to one line until it is opened. */
export function Card(props: FieldProps & { title?: ReactNode; startsOpen: boolean }) {
  const { draft, path, label, actions, title, startsOpen } = props;
  const [isOpen, setOpen] = useState(startsOpen);
  const hasMistake = problemsWithin(draft, path).some((each) => !each.advice);
  return (
    <div className={classes.card}>
      <div className={classes.cardHead}>
        {title}
        <UnstyledButton
          className={classes.fold}
          aria-expanded={isOpen}
          onClick={() => setOpen(!isOpen)}
        >
          <ChevronRight size={15} />
          <VisuallyHidden>Details of {label}:</VisuallyHidden>
          <Text span size="sm" c={title ? "dimmed" : undefined} truncate>
            {summaryOf(valueAt(draft.value, path)) || "Nothing set"}
          </Text>
          {hasMistake && (
            <CircleAlert size={15} color="var(--mantine-color-error)" aria-label="Has a mistake" />
          )}
        </UnstyledButton>
        {actions}
      </div>
      {isOpen && (
        <div className={classes.cardBody}>
          <Field {...props} actions={undefined} />
        </div>
      )}
    </div>
  );
}
