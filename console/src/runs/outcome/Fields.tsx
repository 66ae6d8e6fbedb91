import { Text } from "@mantine/core";
import { Fragment } from "react";
import type { Json } from "@/api/client";
import { isObject } from "@/api/json";
import { RowsTable } from "@/ui/RowsTable";
import { labelOf, textOf } from "@/ui/words";
import classes from "../Runs.module.css";
import { isRows } from "./shapes";

const DEEPEST = 4;

export function Fields({ fields, depth = 0 }: { fields: Json; depth?: number }) {
  return (
    <dl className={classes.fields}>
      {Object.entries(fields).map(([name, value]) => (
        <Fragment key={name}>
          <dt>{labelOf(name)}</dt>
          <dd>
            <Value name={name} value={value} depth={depth + 1} />
          </dd>
        </Fragment>
      ))}
    </dl>
  );
}

export function Value({ name, value, depth }: { name: string; value: unknown; depth: number }) {
  const isEmpty = typeof value === "object" && Object.keys(value ?? {}).length === 0;
  if (isEmpty || value === "") {
    return (
      <Text span inherit c="dimmed">
        None
      </Text>
    );
  }
  if (isRows(value)) return <RowsTable name={labelOf(name)} rows={value} />;
  if (isObject(value) && depth < DEEPEST) return <Fields fields={value} depth={depth} />;
  const text = Array.isArray(value) ? value.map(inWords).join("\n") : inWords(value);
  return <span className={classes.plain}>{text}</span>;
}

function inWords(value: unknown): string {
  if (typeof value === "boolean") return value ? "Yes" : "No";
  return textOf(value);
}
