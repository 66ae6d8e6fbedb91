import { Text } from "@mantine/core";
import type { CSSProperties } from "react";
import type { Shapes } from "@/api/client";
import { percent } from "./figures";
import classes from "./Learning.module.css";

const CLASSES_SHOWN = 20;

type Props = { known: Shapes["ClassFigures"][]; counts: number[][] };

/** A row for each true class, and a column for each predicted one. */
export function Confusion({ known, counts }: Props) {
  const shown = known
    .slice(0, counts.length)
    .map((each, at) => ({ ...each, at }))
    .toSorted((a, b) => b.count - a.count)
    .slice(0, CLASSES_SHOWN)
    .toSorted((a, b) => a.at - b.at);
  return (
    <div>
      <Text size="xs" c="dimmed" mb={4}>
        What was true (rows), and what it predicted (columns)
        {shown.length < known.length &&
          `, for the ${shown.length} commonest of ${known.length} classes`}
      </Text>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll it */}
      <div className={classes.confusion} tabIndex={0}>
        <table aria-label="Confusion matrix">
          <thead>
            <tr>
              <td />
              {shown.map((column) => (
                <th key={column.at} scope="col" title={column.class}>
                  {column.class}
                </th>
              ))}
              <th scope="col">Recall</th>
            </tr>
          </thead>
          <tbody>
            {shown.map((row) => (
              <tr key={row.at}>
                <th scope="row" title={row.class}>
                  {row.class}
                </th>
                {shown.map(({ at }) => (
                  <Cell
                    key={at}
                    count={counts[row.at]?.[at] ?? 0}
                    of={row.count}
                    isRight={at === row.at}
                  />
                ))}
                <td>{percent(row.recall)}</td>
              </tr>
            ))}
            <tr>
              <th scope="row">Precision</th>
              {shown.map(({ at, precision }) => (
                <td key={at}>{percent(precision)}</td>
              ))}
            </tr>
          </tbody>
        </table>
      </div>
    </div>
  );
}

function Cell({ count, of, isRight }: { count: number; of: number; isRight: boolean }) {
  return (
    <td data-right={isRight} style={{ "--share": count / (of || 1) } as CSSProperties}>
      {count.toLocaleString()}
    </td>
  );
}
