import { useVirtualizer } from "@tanstack/react-virtual";
import { ArrowDown, ArrowUp } from "lucide-react";
import { useEffect, useRef } from "react";
import type { Json } from "@/api/client";
import { labelOf } from "@/ui/words";
import { type Column, nextSort, type Sort } from "./columns";
import classes from "./Grid.module.css";
import { Row } from "./Row";

const ROW_HEIGHT = 35;
/** Up to here all rows are drawn, so that the browser can search and print them. */
const FEW_ROWS = 60;

type Props = {
  name: string;
  columns: Column[];
  rows: Json[];
  sort: Sort | null;
  onSort: (sort: Sort | null) => void;
  onOpen?: (row: Json) => void;
  /** Called when the last rows come into view. */
  onEnd?: () => void;
  /** It scrolls to the top when this changes. */
  startsOverAt?: string;
  maxHeight?: string;
};

export function Grid({
  name,
  columns,
  rows,
  sort,
  onSort,
  onOpen,
  onEnd,
  startsOverAt,
  maxHeight,
}: Props) {
  const scroller = useRef<HTMLElement>(null);
  const view = useVirtualizer({
    count: rows.length,
    getScrollElement: () => scroller.current,
    estimateSize: () => ROW_HEIGHT,
    overscan: rows.length <= FEW_ROWS ? FEW_ROWS : 8,
    initialRect: { width: 0, height: 12 * ROW_HEIGHT },
    useFlushSync: false,
  });
  const drawn = view.getVirtualItems();
  const below = view.getTotalSize() - (drawn.at(-1)?.end ?? 0);
  const isNearTheEnd = drawn.length > 0 && below < 20 * ROW_HEIGHT;
  useEffect(() => {
    if (isNearTheEnd) onEnd?.();
  }, [isNearTheEnd, onEnd]);
  useEffect(() => {
    scroller.current?.scrollTo({ top: 0 });
  }, [startsOverAt, sort?.field, sort?.descending]);

  const widths = columns.map((column) => column.characters + 4);
  const sortBy = (field: string) => onSort(nextSort(sort, field));
  return (
    <section
      ref={scroller}
      className={classes.scroller}
      style={{ maxHeight }}
      // biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard scrolls it
      tabIndex={0}
      aria-label={name}
    >
      <table
        className={classes.table}
        style={{ minWidth: `${widths.reduce((sum, it) => sum + it, 0)}ch` }}
        aria-label={name}
        aria-rowcount={rows.length + 1}
      >
        <colgroup>
          {columns.map((column, at) => (
            <col key={column.name} style={{ width: `${widths[at]}ch` }} />
          ))}
        </colgroup>
        <thead>
          <tr aria-rowindex={1}>
            {columns.map((column) => (
              <Heading key={column.name} column={column} sort={sort} onPress={sortBy} />
            ))}
          </tr>
        </thead>
        <tbody>
          <Gap height={drawn[0]?.start ?? 0} />
          {drawn.map(({ index }) => (
            <Row
              key={index}
              row={rows[index] as Json}
              index={index}
              columns={columns}
              measure={view.measureElement}
              onOpen={onOpen}
            />
          ))}
          <Gap height={below} />
        </tbody>
      </table>
    </section>
  );
}

function Gap({ height }: { height: number }) {
  return height > 0 && <tr aria-hidden style={{ height }} />;
}

type HeadingProps = { column: Column; sort: Sort | null; onPress: (field: string) => void };

function Heading({ column, sort, onPress }: HeadingProps) {
  const isSorted = sort?.field === column.name;
  const Arrow = isSorted && sort.descending ? ArrowDown : ArrowUp;
  return (
    <th
      scope="col"
      data-number={column.isNumber ? "" : undefined}
      aria-sort={isSorted ? (sort.descending ? "descending" : "ascending") : undefined}
    >
      <button type="button" className={classes.heading} onClick={() => onPress(column.name)}>
        {labelOf(column.name)}
        <Arrow size={13} />
      </button>
    </th>
  );
}
