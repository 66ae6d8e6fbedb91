import type { ReactNode } from "react";
import { type Gap, LANE_TITLES, type Lane, type Node } from "../tree";
import classes from "./Picture.module.css";

type Props = {
  lane: Lane;
  card: (node: Node) => ReactNode;
  /** What stands on the line between two steps. */
  gap?: (gap: Gap) => ReactNode;
  /** Follows a lane's title. */
  note?: (node: Node, lane: Lane) => ReactNode;
};

/** A list of steps. One that holds others is a frame around them. */
export function Steps({ lane, ...parts }: Props) {
  const gapAt = (position: number) => (
    <div className={classes.gap}>{parts.gap?.({ lane, position })}</div>
  );
  return (
    <div className={classes.steps} data-across={lane.key === "parallel" || undefined}>
      {lane.steps.map((node) => (
        <div key={node.position} className={classes.step}>
          {gapAt(node.position)}
          {node.lanes.length ? <Framed node={node} {...parts} /> : parts.card(node)}
        </div>
      ))}
      {gapAt(lane.steps.length)}
    </div>
  );
}

function Framed({ node, ...parts }: Omit<Props, "lane"> & { node: Node }) {
  return (
    <div className={classes.frame}>
      {parts.card(node)}
      <div className={classes.lanes}>
        {node.lanes.map((lane) => (
          // biome-ignore lint/a11y/useSemanticElements: it groups no form's fields
          <div
            key={lane.key}
            role="group"
            aria-label={`${node.id}: ${LANE_TITLES[lane.key]}`}
            className={classes.lane}
            data-key={lane.key}
          >
            <span className={classes.laneTitle}>
              {LANE_TITLES[lane.key]}
              {parts.note?.(node, lane)}
            </span>
            <Steps lane={lane} {...parts} />
          </div>
        ))}
      </div>
    </div>
  );
}
