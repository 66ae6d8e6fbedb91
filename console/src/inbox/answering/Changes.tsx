import { Alert, Text } from "@mantine/core";
import type { Shapes } from "@/api/client";
import { counted, labelOf } from "@/ui/words";
import { Single } from "../Values";
import classes from "./Changes.module.css";

type Change = Shapes["ProposedChange"];
type Props = { changes: Change[]; totals: Shapes["ProposedTotal"][] };

const VERBS: Record<string, string> = { create: "Add", update: "Change", delete: "Delete" };
const PLACES: Record<string, string> = { create: "to", delete: "from" };

/** Each row that a write would change, field by field. */
export function Changes({ changes, totals }: Props) {
  if (changes.length === 0) return <Text size="sm">No row would change.</Text>;
  const unlisted = totals.filter(({ rows, listed }) => rows > listed);
  return (
    <>
      {changes.map((change) => (
        <RowChange key={change.number} change={change} isNumbered={changes.length > 1} />
      ))}
      {unlisted.map(({ table, operation, rows, listed }) => (
        <Alert key={`${operation} ${table}`} color="yellow" p="xs" role="note">
          In all: {inWords(operation, counted(rows, "row"), table)}. Only the first {listed} are
          listed, and your approval covers them all.
        </Alert>
      ))}
    </>
  );
}

function inWords(operation: string, rows: string, table: string): string {
  const [verb, place] = [VERBS[operation] ?? labelOf(operation), PLACES[operation] ?? "in"];
  return `${verb} ${rows} ${place} ${labelOf(table)}`;
}

function RowChange({ change, isNumbered }: { change: Change; isNumbered: boolean }) {
  const [hasOld, hasNew] = [change.operation !== "create", change.operation !== "delete"];
  return (
    <div className={classes.change}>
      <table>
        <caption>
          <Text span inherit fw={600}>
            {isNumbered && `${change.number}. `}
            {inWords(change.operation, "a row", change.table)}
          </Text>
          {Object.entries(change.key).map(([field, cell]) => (
            <span key={field}>
              {" · "}
              {!cell.name && `${labelOf(field)} `}
              <Cell cell={cell} />
            </span>
          ))}
        </caption>
        <thead>
          <tr>
            <th scope="col">Field</th>
            {hasOld && <th scope="col">Before</th>}
            {hasNew && <th scope="col">After</th>}
          </tr>
        </thead>
        <tbody>
          {Object.keys({ ...change.new, ...change.old }).map((field) => {
            const [before, after] = [change.old[field], change.new[field]];
            const stays = hasNew && (!after || isTheSame(before, after));
            return (
              <tr key={field}>
                <th scope="row">{labelOf(field)}</th>
                {hasOld && (
                  <td className={stays ? undefined : classes.old}>
                    {before && <Cell cell={before} />}
                  </td>
                )}
                {hasNew && (
                  <td className={stays ? undefined : classes.new}>
                    {stays || !after ? <Aside text="stays as it is" /> : <Cell cell={after} />}
                  </td>
                )}
              </tr>
            );
          })}
        </tbody>
      </table>
    </div>
  );
}

/** Two values that are not yet known may read alike, and still differ. */
function isTheSame(before: Shapes["ProposedCell"] | undefined, after: Shapes["ProposedCell"]) {
  return !after.pending && JSON.stringify(before) === JSON.stringify(after);
}

function Cell({ cell }: { cell: Shapes["ProposedCell"] }) {
  if (cell.pending) return <Aside text={cell.pending.replace(/^<(.*)>$/s, "$1")} />;
  return <Single value={cell.value} name={cell.name} />;
}

function Aside({ text }: { text: string }) {
  return (
    <Text span inherit c="dimmed" fs="italic">
      {text}
    </Text>
  );
}
