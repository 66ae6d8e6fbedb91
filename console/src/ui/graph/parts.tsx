import type { Point } from "@dagrejs/dagre";
import { Text, ThemeIcon, UnstyledButton, VisuallyHidden } from "@mantine/core";
import {
  BaseEdge,
  type Edge,
  type EdgeProps,
  Handle,
  type Node,
  type NodeProps,
  Position,
  useReactFlow,
} from "@xyflow/react";
import type { LucideIcon } from "lucide-react";
import type { FocusEvent } from "react";
import classes from "./Graph.module.css";
import { BOX, curveThrough, type Direction } from "./layout";

export type GraphNode = {
  id: string;
  title: string;
  about?: string;
  icon?: LucideIcon;
  color?: "blue" | "gray" | "red" | "green" | "yellow";
};

export type BoxNode = Node<
  GraphNode & { direction: Direction; leadsTo: string[]; isChosen: boolean; choose?: () => void }
>;
export type LineEdge = Edge<{ route: Point[]; direction: Direction; dashed?: boolean }>;

export function Box({ data, positionAbsoluteX: x, positionAbsoluteY: y }: NodeProps<BoxNode>) {
  const flow = useReactFlow();
  const isDown = data.direction === "down";
  const comeIntoView = ({ currentTarget }: FocusEvent) => {
    if (!currentTarget.matches(":focus-visible")) return;
    flow.setCenter(x + BOX.width / 2, y + BOX.height / 2, { zoom: Math.max(flow.getZoom(), 0.8) });
  };
  return (
    <>
      <Handle type="target" position={isDown ? Position.Top : Position.Left} />
      <UnstyledButton
        className={classes.box}
        aria-current={data.isChosen || undefined}
        onClick={data.choose}
        onFocus={comeIntoView}
      >
        {data.icon && (
          <ThemeIcon variant="light" size={34} color={data.color ?? "blue"}>
            <data.icon size={18} />
          </ThemeIcon>
        )}
        <span className={classes.words}>
          <Text component="span" size="sm" fw={600} truncate title={data.title}>
            {data.title}
          </Text>
          <Text component="span" size="xs" c="dimmed" truncate title={data.about}>
            {data.about}
          </Text>
        </span>
        {data.leadsTo.length > 0 && (
          <VisuallyHidden>Leads to {data.leadsTo.join(", ")}</VisuallyHidden>
        )}
      </UnstyledButton>
      <Handle type="source" position={isDown ? Position.Bottom : Position.Right} />
    </>
  );
}

export function Line({ data, label, markerEnd, ...ends }: EdgeProps<LineEdge>) {
  if (!data) return null;
  const between = data.route.slice(1, -1);
  const middle = between[Math.floor(between.length / 2)];
  const points = [
    { x: ends.sourceX, y: ends.sourceY },
    ...(label || between.length > 1 ? between : []),
    { x: ends.targetX, y: ends.targetY },
  ];
  return (
    <BaseEdge
      path={curveThrough(points, data.direction)}
      className={data.dashed ? classes.dashed : undefined}
      markerEnd={markerEnd}
      label={label}
      labelX={middle?.x}
      labelY={middle?.y}
    />
  );
}
