import { Anchor, Text } from "@mantine/core";
import { Fragment, useState } from "react";
import { counted, labelOf, textOf } from "@/ui/words";
import classes from "./Values.module.css";

const ENTRIES_AT_FIRST = 50;
const CHARACTERS_AT_FIRST = 2_000;
/** Controls, and marks that are invisible or turn the direction of writing. */
const UNSEEN = /[^\P{Cc}\n\r\t]|[\u200b\u200e\u200f\u202a-\u202e\u2060-\u2069\ufeff]/gu;

type Props = {
  value: unknown;
  /** The names of records, by the paths of their keys, such as `lines[0].product`. */
  names?: Record<string, string>;
  /** Keys as they are spelled, for builders. */
  exact?: boolean;
  path?: string;
};

/** Any value, as fields with their labels. What is long is cut, says so, and opens in full. */
export function Values({ value, names, exact, path = "" }: Props) {
  const [most, setMost] = useState(ENTRIES_AT_FIRST);
  if (!hasParts(value)) return <Single value={value} name={nameAt(path, names)} />;
  const [entries, isList] = [Object.entries(value), Array.isArray(value)];
  const pathOf = (key: string) => (isList ? `${path}[${key}]` : path ? `${path}.${key}` : key);
  return (
    <>
      <dl className={classes.fields}>
        {entries.slice(0, most).map(([key, inner]) => {
          const width = hasParts(inner) && !isList ? classes.whole : undefined;
          return (
            <Fragment key={key}>
              <dt className={width}>{isList ? Number(key) + 1 : exact ? key : labelOf(key)}</dt>
              <dd className={width}>
                <Values value={inner} names={names} exact={exact} path={pathOf(key)} />
              </dd>
            </Fragment>
          );
        })}
      </dl>
      {entries.length > most && (
        <Anchor component="button" type="button" size="sm" onClick={() => setMost(most * 10)}>
          Show more ({(entries.length - most).toLocaleString()} left)
        </Anchor>
      )}
    </>
  );
}

function nameAt(path: string, names: Props["names"]): string | undefined {
  return names && Object.hasOwn(names, path) ? names[path] : undefined;
}

export function hasParts(value: unknown): value is object {
  return typeof value === "object" && value !== null && Object.keys(value).length > 0;
}

/** The first few single values of an object, for one line of a list. */
export function gistOf(value: unknown, names: Record<string, string> = {}): string {
  return Object.entries(hasParts(value) ? value : {})
    .filter(([, inner]) => typeof inner !== "object")
    .slice(0, 6)
    .map(
      ([key, inner]) => `${labelOf(key)}: ${(nameAt(key, names) ?? textOf(inner)).slice(0, 100)}`,
    )
    .join(" · ");
}

export function Single({ value, name }: { value: unknown; name?: string | null }) {
  if (value === null || value === undefined) return <span className={classes.none}>empty</span>;
  if (typeof value === "boolean") return <span>{value ? "Yes" : "No"}</span>;
  if (typeof value === "object" && !hasParts(value))
    return <span className={classes.none}>none</span>;
  if (!textOf(value).trim()) return <span className={classes.none}>blank</span>;
  if (!name) return <LongText text={textOf(value)} />;
  return (
    <>
      <LongText text={name} />{" "}
      <Text span inherit c="dimmed" className={classes.text}>
        ({textOf(value)})
      </Text>
    </>
  );
}

export function LongText({ text }: { text: string }) {
  const [isWhole, setWhole] = useState(false);
  const more = isWhole ? 0 : text.length - CHARACTERS_AT_FIRST;
  const shown = more > 0 ? `${text.slice(0, CHARACTERS_AT_FIRST)}… ` : text;
  return (
    <span className={classes.text}>
      <bdi>{shown.replace(UNSEEN, spelledOut)}</bdi>
      {more > 0 && (
        <Anchor component="button" type="button" inherit onClick={() => setWhole(true)}>
          Show {counted(more, "more character")}
        </Anchor>
      )}
    </span>
  );
}

function spelledOut(character: string): string {
  return `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`;
}
