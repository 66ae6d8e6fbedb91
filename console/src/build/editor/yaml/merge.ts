/** Combines two people's changes to one text, line by line. */
import { same, sharedEnds } from "../values";

/** Beyond so many pairs of lines, all between the first and the last change counts as one. */
const MOST_PAIRS = 4_000_000;

type Side = "mine" | "theirs";
type Hunk = { side: Side; from: number; to: number; lines: string[] };

/** The lines `from` up to `to` of the original, and what each has made of them. */
export type Change = { from: number; to: number; old: string[]; mine: string[]; theirs: string[] };
export type Choice = Side | "both";

export function changesOf(base: string, mine: string, theirs: string): Change[] {
  const lines = base.split("\n");
  const hunks = [...hunksOf(lines, mine, "mine"), ...hunksOf(lines, theirs, "theirs")];
  const groups: { from: number; to: number; hunks: Hunk[] }[] = [];
  for (const hunk of hunks.sort((a, b) => a.from - b.from || a.to - b.to)) {
    const last = groups.at(-1);
    if (last && (hunk.from < last.to || (hunk.from === last.from && hunk.to === last.to))) {
      last.to = Math.max(last.to, hunk.to);
      last.hunks.push(hunk);
    } else groups.push({ from: hunk.from, to: hunk.to, hunks: [hunk] });
  }
  return groups.map(({ from, to, hunks }) => {
    const old = lines.slice(from, to);
    const by = (side: Side) =>
      hunks
        .filter((each) => each.side === side)
        .reduceRight(
          (made, it) => made.toSpliced(it.from - from, it.to - it.from, ...it.lines),
          old,
        );
    return { from, to, old, mine: by("mine"), theirs: by("theirs") };
  });
}

export function clashes({ old, mine, theirs }: Change): boolean {
  return !same(mine, old) && !same(theirs, old) && !same(mine, theirs);
}

/** `choices` settle the changes that clash, by their positions. */
export function merged(base: string, changes: Change[], choices: Record<number, Choice>): string {
  const lines = changes.reduceRight((made, change, at) => {
    const { from, to, old, mine, theirs } = change;
    const choice = choices[at] ?? (same(mine, old) ? "theirs" : "mine");
    const kept = choice === "both" ? [...theirs, ...mine] : change[choice];
    return made.toSpliced(from, to - from, ...kept);
  }, base.split("\n"));
  return lines.join("\n");
}

function hunksOf(base: string[], text: string, side: Side): Hunk[] {
  const edited = text.split("\n");
  const [head, tail] = sharedEnds(base, edited);
  const [a, b] = [base.slice(head, base.length - tail), edited.slice(head, edited.length - tail)];
  const hunks: Hunk[] = [];
  let [i, j] = [0, 0];
  for (const [x, y] of [...sharedLines(a, b), [a.length, b.length] as const]) {
    if (x > i || y > j) hunks.push({ side, from: head + i, to: head + x, lines: b.slice(j, y) });
    [i, j] = [x + 1, y + 1];
  }
  return hunks.flatMap(lineByLine);
}

/** Neighbouring lines are most often separate settings, which need not be chosen together. */
function lineByLine(hunk: Hunk): Hunk[] {
  const { side, from, to, lines } = hunk;
  if (to - from !== lines.length) return [hunk];
  return lines.map((line, at) => ({ side, from: from + at, to: from + at + 1, lines: [line] }));
}

/** The positions of a longest common subsequence. */
function* sharedLines(a: string[], b: string[]): Generator<readonly [number, number]> {
  if (a.length * b.length > MOST_PAIRS) return;
  const width = b.length + 1;
  const lengths = new Uint16Array((a.length + 1) * width);
  const from = (i: number, j: number) => lengths[i * width + j] ?? 0;
  for (let i = a.length - 1; i >= 0; i--) {
    for (let j = b.length - 1; j >= 0; j--) {
      const skipping = Math.max(from(i + 1, j), from(i, j + 1));
      lengths[i * width + j] = a[i] === b[j] ? from(i + 1, j + 1) + 1 : skipping;
    }
  }
  for (let [i, j] = [0, 0]; i < a.length && j < b.length; ) {
    if (a[i] === b[j]) yield [i++, j++];
    else if (from(i + 1, j) >= from(i, j + 1)) i++;
    else j++;
  }
}
