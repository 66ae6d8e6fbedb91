import { type MouseEvent, memo, useState } from "react";
import type { Json } from "@/api/client";
import { type Column, shownAs } from "./columns";
import classes from "./Grid.module.css";

const LONGEST_UNFOLDED = 130;

type Props = {
  row: Json;
  index: number;
  columns: Column[];
  measure: (element: HTMLElement | null) => void;
  onOpen?: (row: Json) => void;
};

export const Row = memo(function Row({ row, index, columns, measure, onOpen }: Props) {
  const openUnlessSelecting = (event: MouseEvent) => {
    const isOnAButton = (event.target as Element).closest("button");
    if (!isOnAButton && !getSelection()?.toString()) onOpen?.(row);
  };
  return (
    <tr
      ref={measure}
      data-index={index}
      data-opens={onOpen ? "" : undefined}
      aria-rowindex={index + 2}
      onClick={openUnlessSelecting}
    >
      {columns.map((column, position) => {
        const value = row[column.name];
        const text = shownAs(value, column.decimals);
        const exact =
          typeof value === "number" && Number(text) !== value ? String(value) : undefined;
        return (
          <td key={column.name} data-number={column.isNumber ? "" : undefined} title={exact}>
            {position === 0 && onOpen ? (
              <button type="button" className={classes.link} onClick={() => onOpen(row)}>
                {text.slice(0, LONGEST_UNFOLDED) || "Open"}
              </button>
            ) : text.length > LONGEST_UNFOLDED && !column.isNumber ? (
              <Folded text={text} />
            ) : (
              text
            )}
          </td>
        );
      })}
    </tr>
  );
});

function Folded({ text }: { text: string }) {
  const [isOpen, setOpen] = useState(false);
  return (
    <>
      {isOpen ? text : `${text.slice(0, LONGEST_UNFOLDED - 20)}…`}{" "}
      <button type="button" className={classes.link} onClick={() => setOpen(!isOpen)}>
        {isOpen ? "Less" : "More"}
      </button>
    </>
  );
}
