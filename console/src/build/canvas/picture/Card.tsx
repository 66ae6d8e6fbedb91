import { Text, ThemeIcon, UnstyledButton } from "@mantine/core";
import { CircleHelp, type LucideIcon, Repeat } from "lucide-react";
import type { ComponentProps, ReactNode } from "react";
import { isObject } from "@/api/json";
import { textOf } from "@/ui/words";
import type { Node } from "../tree";
import classes from "./Picture.module.css";
import type { Choice } from "./useChoice";

type Look = { address: string; icon: LucideIcon; title: string; kind?: string; gist?: string };

type Props = Look & {
  choice: Choice;
  /** How its edge is drawn. */
  tone?: "red" | "yellow" | "faint";
  each?: string;
  corner?: ReactNode;
  button?: ComponentProps<"button">;
  children?: ReactNode;
};

export function lookOf({ address, id, sort, written }: Node): Look & { each: string } {
  const own = sort?.label ? written[sort.key] : undefined;
  return {
    address,
    icon: sort?.icon ?? CircleHelp,
    title: id || "No id",
    kind: sort?.title ?? "Unknown step",
    gist: isObject(own) ? Object.keys(own).join(", ") : textOf(own),
    each: textOf(written.each),
  };
}

export function Card({ icon: Icon, choice, address, ...props }: Props) {
  const isChosen = choice.address === address;
  return (
    <div className={classes.card} data-tone={props.tone} data-chosen={isChosen || undefined}>
      <div className={classes.head}>
        <UnstyledButton
          {...props.button}
          className={classes.open}
          data-address={address}
          aria-describedby={`${choice.id}${address}-notes`}
          aria-expanded={isChosen}
          onClick={() => choice.open(address)}
        >
          <ThemeIcon variant="light" size={32} color={props.kind ? "blue" : "gray"}>
            <Icon size={17} />
          </ThemeIcon>
          <span className={classes.words}>
            <Text component="span" size="sm" truncate>
              <b>{props.title}</b> <small>{props.kind}</small>
            </Text>
            <Text component="span" size="xs" c="dimmed" truncate title={props.gist}>
              {props.gist}
            </Text>
          </span>
        </UnstyledButton>
        {props.corner}
      </div>
      <div className={classes.notes} id={`${choice.id}${address}-notes`}>
        {props.each && <Note icon={Repeat}>For each of {props.each}</Note>}
        {props.children}
      </div>
    </div>
  );
}

type NoteProps = { icon: LucideIcon; label?: string; color?: string; children: ReactNode };

export function Note({ icon: Icon, label, color, children }: NoteProps) {
  return (
    <div className={classes.note} data-color={color}>
      <Icon size={13} aria-label={label} />
      <span>{children}</span>
    </div>
  );
}
