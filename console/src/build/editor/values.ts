import type { Json } from "@/api/client";
import { isObject } from "@/api/json";
import type { Path } from "./draft";

export function valueAt(value: unknown, path: Path): unknown {
  return path.reduce(
    (held, key) =>
      typeof held === "object" && held && Object.hasOwn(held, key)
        ? (held as Json)[key]
        : undefined,
    value,
  );
}

/** A copy with `value` at the path, or with `undefined` without what is there. */
export function withValue(held: unknown, [key, ...rest]: Path, value: unknown): unknown {
  if (key === undefined) return value;
  const inner = withValue(valueAt(held, [key]), rest, value);
  if (typeof key === "number") {
    return listOf(held).toSpliced(key, 1, ...(inner === undefined ? [] : [inner]));
  }
  const entries = Object.entries({ ...(isObject(held) ? held : {}), [key]: inner });
  return Object.fromEntries(entries.filter(([, each]) => each !== undefined));
}

/** A list of one may be written without its brackets. */
export function listOf(value: unknown): unknown[] {
  if (value === undefined || value === null) return [];
  return Array.isArray(value) ? value : [value];
}

export function same(a: unknown, b: unknown): boolean {
  if (Array.isArray(a) && Array.isArray(b)) {
    return a.length === b.length && a.every((each, at) => same(each, b[at]));
  }
  if (!isObject(a) || !isObject(b)) return Object.is(a, b);
  return Object.keys({ ...a, ...b }).every((key) => same(valueAt(a, [key]), valueAt(b, [key])));
}

export function startsWith(path: Path, start: Path): boolean {
  return start.every((key, at) => path[at] === key);
}

/** How many entries two lists share at their start, and how many more at their end. */
export function sharedEnds<T>(a: ArrayLike<T>, b: ArrayLike<T>): [number, number] {
  const most = Math.min(a.length, b.length);
  let [head, tail] = [0, 0];
  while (head < most && same(a[head], b[head])) head++;
  while (head + tail < most && same(a[a.length - 1 - tail], b[b.length - 1 - tail])) tail++;
  return [head, tail];
}
