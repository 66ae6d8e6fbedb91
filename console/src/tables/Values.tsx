import { Text, VisuallyHidden } from "@mantine/core";
import { Sparkles } from "lucide-react";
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

const FILLED = "A model can fill this in";

type ValuesProps = { record: StoredRecord; fields: Shapes["TableField"][] };

export function Values({ record, fields }: ValuesProps) {
  return (
    <dl className={classes.values}>
      {fields.map(({ name: field, filled_by_a_model }) => (
        <Fragment key={field}>
          <dt>
            {labelOf(field)}{" "}
            {filled_by_a_model && (
              <span role="img" aria-label={FILLED} title={FILLED}>
                <Sparkles size={12} />
              </span>
            )}
          </dt>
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
