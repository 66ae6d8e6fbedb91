import { useVirtualizer } from "@tanstack/react-virtual";
import { ChevronDown, ChevronRight } from "lucide-react";
import { type KeyboardEvent, useEffect, useId, useMemo, useRef, useState } from "react";
import { StepFigures } from "./StepFigures";
import { type Step, timeScale } from "./steps";
import classes from "./Tree.module.css";

type Props = {
  steps: Step[];
  selected: string;
  onSelect: (path: string) => void;
  /** After a click or Enter, but not the arrow keys. */
  onOpen: () => void;
};
type Row = { step: Step; level: number; place: number; among: number; parent?: Step };

const ROW_HEIGHT = 32;
const DEEPEST_INDENT = 8;

/** Only the rows in view are drawn, since a run that loops has thousands. */
export function StepTree({ steps, selected, onSelect, onOpen }: Props) {
  const [id, box] = [useId(), useRef<HTMLDivElement>(null)];
  const [folded, setFolded] = useState<ReadonlySet<string>>(new Set());
  const rows = useMemo(() => rowsOf(steps, folded), [steps, folded]);
  const scale = useMemo(() => timeScale(steps), [steps]);
  const at = rows.findIndex(({ step }) => step.path === selected);
  const list = useVirtualizer({
    count: rows.length,
    getScrollElement: () => box.current,
    estimateSize: () => ROW_HEIGHT,
    overscan: 20,
  });
  useEffect(() => list.scrollToIndex(Math.max(at, 0)), [list, at]);
  const toggle = ({ path }: Step) =>
    setFolded(
      new Set(folded.has(path) ? [...folded].filter((it) => it !== path) : [...folded, path]),
    );

  const onKeyDown = (event: KeyboardEvent) => {
    const row = rows[at];
    const go = (to?: Step) => to && onSelect(to.path);
    const canFold = row && row.step.steps.length > 0 && !folded.has(selected);
    const act = {
      ArrowDown: () => go(rows[at + 1]?.step),
      ArrowUp: () => go(rows[at - 1]?.step),
      ArrowLeft: () => (canFold ? toggle(row.step) : go(row?.parent)),
      ArrowRight: () => (row && folded.has(selected) ? toggle(row.step) : go(row?.step.steps[0])),
      Home: () => go(rows[0]?.step),
      End: () => go(rows.at(-1)?.step),
      Enter: onOpen,
    }[event.key];
    if (!act || event.altKey || event.metaKey) return;
    event.preventDefault();
    act();
  };

  const drawn = list.getVirtualItems();
  const isDrawn = drawn.some(({ index }) => index === at);
  return (
    <div
      ref={box}
      role="tree"
      aria-label="Steps"
      aria-activedescendant={isDrawn ? `${id}-${at}` : undefined}
      tabIndex={0}
      className={classes.tree}
      onKeyDown={onKeyDown}
    >
      <div style={{ height: list.getTotalSize(), position: "relative" }}>
        {drawn.map(({ index, start }) => {
          const { step, level, place, among } = rows[index] as Row;
          const isOpen = step.steps.length > 0 ? !folded.has(step.path) : undefined;
          const Chevron = isOpen ? ChevronDown : ChevronRight;
          return (
            // biome-ignore lint/a11y/useKeyWithClickEvents: the tree takes the keys.
            <div
              key={step.path}
              id={`${id}-${index}`}
              role="treeitem"
              tabIndex={-1}
              aria-level={level}
              aria-posinset={place}
              aria-setsize={among}
              aria-expanded={isOpen}
              aria-selected={index === at}
              data-status={step.status}
              className={classes.row}
              style={{
                top: start,
                height: ROW_HEIGHT,
                paddingLeft: Math.min(level - 1, DEEPEST_INDENT) * 12,
              }}
              onClick={() => {
                box.current?.focus({ preventScroll: true });
                onSelect(step.path);
                onOpen();
              }}
            >
              <Chevron
                className={classes.fold}
                visibility={isOpen === undefined ? "hidden" : undefined}
                onClick={(event) => {
                  event.stopPropagation();
                  toggle(step);
                }}
              />
              <StepFigures step={step} scale={scale} />
            </div>
          );
        })}
      </div>
    </div>
  );
}

function rowsOf(steps: Step[], folded: ReadonlySet<string>, parent?: Step, level = 1): Row[] {
  return steps.flatMap((step, index) => [
    { step, level, parent, place: index + 1, among: steps.length },
    ...(folded.has(step.path) ? [] : rowsOf(step.steps, folded, step, level + 1)),
  ]);
}
