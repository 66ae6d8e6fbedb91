import { Anchor } from "@mantine/core";
import { CircleCheck } from "lucide-react";
import { Link } from "wouter";
import type { Json, Shapes } from "@/api/client";
import { recordPath } from "@/tables/addresses";
import { counted, labelOf, textOf } from "@/ui/words";
import classes from "../Runs.module.css";

type Receipt = Shapes["Receipt"];

const KEYS_SHOWN = 5;
const DONE: Record<string, string> = { create: "Added", update: "Changed", delete: "Deleted" };

/** What a run committed, from the ledger. */
export function Receipts({ receipts }: { receipts: Receipt[] }) {
  if (receipts.length === 0) return null;
  return (
    <ul className={classes.receipts} aria-label="Saved changes">
      {merged(receipts).map(({ table, operation, count, keys }) => (
        <li key={`${operation} ${table}`} className={classes.receipt}>
          <CircleCheck size={15} />
          <span>
            {DONE[operation] ?? "Saved"} {counted(count, "record")} in {labelOf(table)}
            {keys.slice(0, KEYS_SHOWN).map((key, position) => (
              <span key={textOf(key)}>
                {position === 0 ? ": " : ", "}
                <Anchor component={Link} href={recordPath(table, key)} inherit underline="always">
                  {inWords(key)}
                </Anchor>
              </span>
            ))}
            {keys.length > 0 && count > Math.min(keys.length, KEYS_SHOWN) && " and more"}
          </span>
        </li>
      ))}
    </ul>
  );
}

/** A batch has a receipt for each page, and a record may be changed twice. */
function merged(receipts: Receipt[]): Receipt[] {
  const groups = Map.groupBy(receipts, ({ table, operation }) => `${operation} ${table}`);
  return [...groups.values()].map((alike) => {
    const all = alike.flatMap(({ keys }) => keys);
    const keys = [...new Map(all.map((key) => [textOf(key), key])).values()];
    const count = alike.reduce((sum, each) => sum + each.count, keys.length - all.length);
    return { ...(alike[0] as Receipt), count, keys };
  });
}

function inWords(key: Json): string {
  return Object.entries(key)
    .map(([name, value]) => `${labelOf(name)} ${textOf(value)}`)
    .join(" · ");
}
