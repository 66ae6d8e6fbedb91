import { Text, VisuallyHidden } from "@mantine/core";
import { Fragment } from "react";
import type { Shapes } from "@/api/client";
import { shownAs } from "@/ui/rows/columns";
import { labelOf } from "@/ui/words";
import type { StoredRecord } from "./queries";
import classes from "./Tables.module.css";

function Aside({ children }: { children: string }) {
  return (
    <Text span inherit c="dimmed">
      {children}
    </Text>
  );
}

export function Values({ record, fields }: { record: StoredRecord; fields: string[] }) {
  return (
    <dl className={classes.values}>
      {fields.map((field) => (
        <Fragment key={field}>
          <dt>{labelOf(field)}</dt>
          <dd>
            {shownAs(record.values[field]) || <Aside>–</Aside>}
            {Object.hasOwn(record.names, field) && <Aside>{` · ${record.names[field]}`}</Aside>}
          </dd>
        </Fragment>
      ))}
    </dl>
  );
}

type Props = { fields: Shapes["TableFieldChange"][]; operation?: string };

export function Differences({ fields, operation = "update" }: Props) {
  return (
    <dl className={classes.values} data-tight>
      {fields.map(({ field, before, after }) => (
        <Fragment key={field}>
          <dt>{labelOf(field)}</dt>
          {operation === "update" ? (
            <dd>
              {shownAs(before) ? <del>{shownAs(before)}</del> : <Aside>empty</Aside>}
              <span aria-hidden> → </span>
              <VisuallyHidden>became</VisuallyHidden>
              <ins>{shownAs(after) || <Aside>empty</Aside>}</ins>
            </dd>
          ) : (
            <dd>{shownAs(after ?? before)}</dd>
          )}
        </Fragment>
      ))}
    </dl>
  );
}
