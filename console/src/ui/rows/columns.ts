import type { Json } from "@/api/client";
import { labelOf, textOf } from "@/ui/words";

export type Column = { name: string; isNumber: boolean; decimals: number; characters: number };
export type Sort = { field: string; descending: boolean };

const WIDEST_TEXT = 44;
/** Its width, in digits of a cell. */
const HEADING_LETTER = 0.8;
/** A fraction longer than this comes of a division, or of a sum of doubles. */
const MOST_EXACT_DECIMALS = 8;
const DIGITS_OF_A_QUOTIENT = 6;
const ISO_MOMENT = /^(\d{4}-\d\d-\d\d)T(?=\d\d:\d\d)/;

/** A number that a double cannot hold comes as text, and is then this long. */
const isLongNumber = (value: unknown) =>
  typeof value === "string" && value.length > 15 && /^-?(0|[1-9]\d*)(\.\d+)?$/.test(value);

export function columnsOf(rows: Json[], names?: string[]): Column[] {
  const all = names ?? [...new Set(rows.flatMap((row) => Object.keys(row)))];
  return all.map((name) => {
    const values = rows.map((row) => row[name]).filter((it) => it !== null && it !== undefined);
    const isNumber =
      values.length > 0 && values.every((it) => typeof it === "number" || isLongNumber(it));
    const decimals = isNumber ? longest(values.map(decimalsOf)) : 0;
    const widest = longest(values.map((it) => shownAs(it, decimals).length));
    const characters = isNumber ? widest : Math.min(widest, WIDEST_TEXT);
    const heading = Math.ceil(Math.min(labelOf(name).length, WIDEST_TEXT) * HEADING_LETTER) + 1;
    return { name, isNumber, decimals, characters: Math.max(characters, heading) };
  });
}

const longest = (lengths: number[]) => lengths.reduce((most, it) => Math.max(most, it), 0);

/** How many a number needs. A fraction gets two at least, since most are money. */
function decimalsOf(value: unknown): number {
  const count = (number: unknown) => textOf(number).match(/\.(\d+)$/)?.[1]?.length ?? 0;
  if (count(value) === 0) return 0;
  const isRounded = typeof value === "number" && count(value) > MOST_EXACT_DECIMALS;
  return Math.max(2, count(isRounded ? Number(value.toPrecision(DIGITS_OF_A_QUOTIENT)) : value));
}

/** With `decimals`, a column's points line up. Only a quotient's digits are ever rounded. */
export function shownAs(value: unknown, decimals = 0): string {
  if (typeof value === "boolean") return value ? "Yes" : "No";
  const text = textOf(value);
  if (!decimals || !/^-?[\d.]+$/.test(text)) return text.replace(ISO_MOMENT, "$1 ");
  const [whole, fraction = ""] = text.split(".");
  if (typeof value === "number" && fraction.length > decimals) return value.toFixed(decimals);
  return `${whole}.${fraction.padEnd(decimals, "0")}`;
}

const WORDS = new Intl.Collator(undefined, { numeric: true });

/** Empty cells come last, either way. */
export function sorted(rows: Json[], column: Column, descending: boolean): Json[] {
  const isEmpty = (row: Json) => (row[column.name] ?? null) === null;
  const compare = column.isNumber ? compareNumbers : WORDS.compare;
  const filled = rows
    .filter((row) => !isEmpty(row))
    .map((row) => ({ row, text: textOf(row[column.name]) }))
    .sort((a, b) => compare(a.text, b.text) * (descending ? -1 : 1));
  return [...filled.map((it) => it.row), ...rows.filter(isEmpty)];
}

function compareNumbers(a: string, b: string): number {
  return Number(a) - Number(b) || (a < b ? -1 : Number(a > b)) * Math.sign(Number(a));
}

/** Ascending, descending, and then as it came. */
export function nextSort(now: Sort | null, field: string): Sort | null {
  if (now?.field !== field) return { field, descending: false };
  return now.descending ? null : { field, descending: true };
}
