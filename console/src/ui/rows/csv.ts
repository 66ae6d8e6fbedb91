import type { Json } from "@/api/client";
import { saveAs } from "@/ui/saveAs";
import { textOf } from "@/ui/words";

const NUMBER = /^-?\d+(\.\d+)?(e[+-]?\d+)?$/i;
/** A spreadsheet that splits at semicolons or tabs ignores our quotes, and begins cells there too. */
const FORMULA = /(^|[;\t\r\n])(?=[^\S\t\r\n]*"*[=+\-@＝＋－＠])/g;

function cellOf(value: unknown): string {
  const text = textOf(value);
  if (NUMBER.test(text)) return text;
  const inert = text.replace(FORMULA, "$1'").replace(/^[\t\r\n]/, "'$&");
  return /[",;\t\r\n]/.test(inert) ? `"${inert.replaceAll('"', '""')}"` : inert;
}

export function exportCsv(name: string, columns: string[], rows: Json[]) {
  const lines = [columns, ...rows.map((row) => columns.map((column) => row[column]))];
  const text = lines.map((line) => `${line.map(cellOf).join(",")}\r\n`).join("");
  // Without the byte order mark, Excel misreads every accent.
  saveAs(`${name}.csv`, new Blob(["\ufeff", text], { type: "text/csv" }));
}
