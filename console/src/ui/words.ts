/** `credit_limit` and `CreditLimit` as "Credit limit". A word in capitals stays so. */
export function labelOf(name: string): string {
  const words = name
    .replace(/(\p{Ll}|\d)(\p{Lu})/gu, "$1 $2")
    .split(/[\s_.]+/)
    .map((word) => (word === word.toUpperCase() ? word : word.toLowerCase()));
  return (
    words
      .join(" ")
      .trim()
      .replace(/^./u, (first) => first.toUpperCase()) || name
  );
}

/** Any value as text, with every digit that it has. */
export function textOf(value: unknown): string {
  if (value === null || value === undefined) return "";
  return typeof value === "object" ? JSON.stringify(value) : String(value);
}

export function counted(count: number, one: string, many = `${one}s`): string {
  return `${count.toLocaleString()} ${count === 1 ? one : many}`;
}

export function duration(seconds: number): string {
  if (seconds < 1) return `${Math.round(seconds * 1000)} ms`;
  if (seconds < 120) return `${seconds.toFixed(seconds < 10 ? 1 : 0)} s`;
  return seconds < 7200 ? `${Math.round(seconds / 60)} min` : `${Math.round(seconds / 3600)} h`;
}
