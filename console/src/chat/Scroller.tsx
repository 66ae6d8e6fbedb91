import { ActionIcon } from "@mantine/core";
import { ArrowDown } from "lucide-react";
import { type ReactNode, useEffect, useRef, useState } from "react";
import classes from "./Thread.module.css";

const NEAR_THE_END_PX = 40;

type Props = {
  /** When this changes, the view goes to the end again. */
  latest: string | undefined;
  children: ReactNode;
};

/** Keeps the end in view as it grows, unless the reader has scrolled up. */
export function Scroller({ latest, children }: Props) {
  const frame = useRef<HTMLElement>(null);
  const place = useRef({ follows: true, top: 0 });
  const [isAway, setAway] = useState(false);

  function toTheEnd() {
    place.current.follows = true;
    frame.current?.scrollTo({ top: frame.current.scrollHeight });
  }

  function onScroll() {
    const { scrollTop, scrollHeight, clientHeight } = frame.current as HTMLElement;
    const isAtTheEnd = scrollHeight - scrollTop - clientHeight < NEAR_THE_END_PX;
    const follows = isAtTheEnd || (place.current.follows && scrollTop >= place.current.top);
    place.current = { follows, top: scrollTop };
    setAway(!follows);
  }

  useEffect(() => {
    if (latest === undefined || !frame.current) return;
    toTheEnd();
    const growth = new ResizeObserver(() => place.current.follows && toTheEnd());
    for (const each of [frame.current, ...frame.current.children]) growth.observe(each);
    return () => growth.disconnect();
  }, [latest]);

  return (
    <div className={classes.above}>
      <section
        ref={frame}
        className={classes.scroller}
        aria-label="Messages"
        // biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls by keyboard
        tabIndex={0}
        onScroll={onScroll}
      >
        <div className={classes.messages}>{children}</div>
      </section>
      {isAway && latest !== undefined && (
        <ActionIcon
          className={classes.toTheEnd}
          variant="default"
          size={34}
          radius="xl"
          aria-label="Go to the latest message"
          onClick={toTheEnd}
        >
          <ArrowDown size={16} />
        </ActionIcon>
      )}
    </div>
  );
}
