import { type PointerEvent, type ReactNode, useLayoutEffect, useRef, useState } from "react";
import { Zoom } from "@/ui/graph/Zoom";
import classes from "./Board.module.css";
import type { Choice } from "./useChoice";

const [LEAST, MOST, NOTCH] = [0.3, 1.5, 1.2];

type Props = { choice: Choice; panel?: ReactNode; banner?: ReactNode; children: ReactNode };

/** The picture scrolls like a page, so a finger and the keyboard need nothing special. */
export function Board({ choice, panel, banner, children }: Props) {
  const view = useRef<HTMLElement>(null);
  const sheet = useRef<HTMLDivElement>(null);
  const [zoom, setZoom] = useState(1);
  const zoomTo = (next: number) => setZoom(Math.min(MOST, Math.max(LEAST, next)));
  const fit = () => {
    if (!view.current || !sheet.current) return;
    const { width, height } = sheet.current.getBoundingClientRect();
    const room = Math.min(view.current.clientWidth / width, view.current.clientHeight / height);
    zoomTo(Math.min(1, zoom * room));
  };
  useLayoutEffect(() => {
    const shown = view.current;
    shown?.scrollTo({ left: (shown.scrollWidth - shown.clientWidth) / 2 });
  }, []);
  return (
    <div id={choice.id} className={classes.board}>
      <div className={classes.picture}>
        <section
          ref={view}
          aria-label="Steps"
          className={classes.view}
          onPointerDown={grab}
          onPointerMove={pull}
        >
          <div ref={sheet} className={classes.sheet} style={{ zoom }}>
            {children}
          </div>
        </section>
        {banner && <div className={classes.banner}>{banner}</div>}
        <Zoom
          className={classes.zoom}
          zoomIn={() => zoomTo(zoom * NOTCH)}
          zoomOut={() => zoomTo(zoom / NOTCH)}
          fit={fit}
        />
      </div>
      {panel}
    </div>
  );
}

function grab({ currentTarget, target, pointerId, pointerType, nativeEvent }: PointerEvent) {
  const isOnAControl = (target as Element).closest("button, input, a, [role=menu]");
  const isOnAScrollbar =
    target === currentTarget &&
    (nativeEvent.offsetX >= currentTarget.clientWidth ||
      nativeEvent.offsetY >= currentTarget.clientHeight);
  if (pointerType === "mouse" && !isOnAControl && !isOnAScrollbar) {
    currentTarget.setPointerCapture(pointerId);
  }
}

function pull({ currentTarget, pointerId, movementX, movementY }: PointerEvent) {
  if (currentTarget.hasPointerCapture(pointerId)) currentTarget.scrollBy(-movementX, -movementY);
}
