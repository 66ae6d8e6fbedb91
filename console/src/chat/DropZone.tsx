import { type DragEvent, type ReactNode, useState } from "react";
import classes from "./Thread.module.css";

type Props = { onFiles: (files: FileList) => void; children: ReactNode };

export function DropZone({ onFiles, children }: Props) {
  const [isOver, setOver] = useState(false);

  function onDragOver(event: DragEvent) {
    if (!event.dataTransfer.types.includes("Files")) return;
    event.preventDefault();
    setOver(true);
  }

  function onDrop(event: DragEvent) {
    setOver(false);
    if (event.dataTransfer.files.length === 0) return;
    event.preventDefault();
    onFiles(event.dataTransfer.files);
  }

  function onDragLeave({ currentTarget, relatedTarget }: DragEvent) {
    if (!currentTarget.contains(relatedTarget as Node | null)) setOver(false);
  }

  return (
    <div className={classes.thread} {...{ onDragOver, onDragLeave, onDrop }}>
      {children}
      {isOver && <div className={classes.drop}>Drop files to attach them</div>}
    </div>
  );
}
