import "@xyflow/react/base.css";
import { useComputedColorScheme } from "@mantine/core";
import {
  Background,
  MarkerType,
  Panel,
  ReactFlow,
  useReactFlow,
  useViewportStore,
} from "@xyflow/react";
import { useEffect, useMemo } from "react";
import classes from "./graph/Graph.module.css";
import { BOX, type Direction, laidOut } from "./graph/layout";
import { Box, type BoxNode, type GraphNode, Line, type LineEdge } from "./graph/parts";
import { Zoom } from "./graph/Zoom";

export type { GraphNode };
export type GraphEdge = { from: string; to: string; label?: string; dashed?: boolean };

type Props = {
  /** What it is a picture of. */
  label: string;
  nodes: GraphNode[];
  edges: GraphEdge[];
  direction?: Direction;
  chosen?: string | null;
  onChoose?: (id: string) => void;
};

const NODE_TYPES = { box: Box };
const EDGE_TYPES = { line: Line };
const ARROW = { type: MarkerType.ArrowClosed, width: 16, height: 16 };
const FITTED = { maxZoom: 1, padding: 24 };
/** A large picture starts legible, and not whole. */
const AT_FIRST = { ...FITTED, minZoom: 0.6 };

/** Boxes and arrows that lay themselves out. It fills the height of its parent. */
export function Graph({ label, nodes, edges, direction = "down", chosen, onChoose }: Props) {
  const drawn = useMemo(() => draw(nodes, edges, direction), [nodes, edges, direction]);
  const boxes = drawn.boxes.map((box) => ({
    ...box,
    data: { ...box.data, isChosen: box.id === chosen, choose: () => onChoose?.(box.id) },
  }));
  return (
    <div className={classes.graph}>
      <ReactFlow
        key={JSON.stringify([direction, nodes.map(({ id }) => id)])}
        aria-label={label}
        nodes={boxes}
        edges={drawn.lines}
        nodeTypes={NODE_TYPES}
        edgeTypes={EDGE_TYPES}
        forceColorMode={useComputedColorScheme()}
        defaultMarkerColor={null}
        nodesDraggable={false}
        nodesConnectable={false}
        nodesFocusable={false}
        edgesFocusable={false}
        elementsSelectable={false}
        disableKeyboardA11y
        deleteKeyCode={null}
        panActivationKeyCode={null}
        minZoom={0.15}
        fitView
        fitViewOptions={AT_FIRST}
      >
        <Background gap={20} />
        <Controls />
      </ReactFlow>
    </div>
  );
}

function Controls() {
  const { zoomIn, zoomOut, fitView } = useReactFlow();
  const width = useViewportStore((state) => state.width);
  useEffect(() => void (width && fitView(AT_FIRST)), [width, fitView]);
  return (
    <Panel position="bottom-left">
      <Zoom zoomIn={zoomIn} zoomOut={zoomOut} fit={() => fitView(FITTED)} />
    </Panel>
  );
}

function draw(nodes: GraphNode[], edges: GraphEdge[], direction: Direction) {
  const titles = new Map(nodes.map(({ id, title }) => [id, title]));
  const links = edges.filter(({ from, to }) => titles.has(from) && titles.has(to));
  const { cornerOf, routes } = laidOut([...titles.keys()], links, direction);
  const boxes = nodes.map((node): BoxNode => {
    const leadsTo = links.filter(({ from }) => from === node.id).map(({ to }) => titles.get(to));
    return {
      id: node.id,
      type: "box",
      position: cornerOf(node.id),
      ...BOX,
      measured: BOX,
      data: { ...node, direction, leadsTo: leadsTo.map(String), isChosen: false },
    };
  });
  const lines = links.map(
    ({ from, to, label, dashed }, at): LineEdge => ({
      id: `${at}`,
      type: "line",
      source: from,
      target: to,
      label,
      markerEnd: ARROW,
      domAttributes: { "aria-hidden": true },
      data: { route: routes[at] ?? [], direction, dashed },
    }),
  );
  return { boxes, lines };
}
