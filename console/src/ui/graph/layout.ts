import { Graph, layout, type Point } from "@dagrejs/dagre";

export const BOX = { width: 224, height: 64 };

export type Direction = "down" | "right";
type Link = { from: string; to: string; label?: string };

/** Each box's upper left corner, and the points that each link passes on its way round the boxes. */
export function laidOut(ids: string[], links: Link[], direction: Direction) {
  const graph = new Graph({ multigraph: true });
  graph.setGraph({ rankdir: direction === "down" ? "TB" : "LR", nodesep: 20, ranksep: 64 });
  // The library keeps ids as an object's keys, where `constructor` would not be safe.
  const keys = new Map(ids.map((id, at) => [id, `n${at}`]));
  const keyOf = (id: string) => keys.get(id) ?? "";
  for (const id of ids) graph.setNode(keyOf(id), { ...BOX });
  links.forEach(({ from, to, label }, at) => {
    const room = label ? { width: label.length * 7, height: 18, labelpos: "c" } : {};
    graph.setEdge(keyOf(from), keyOf(to), room, `${at}`);
  });
  // Its own ordering would turn a list of siblings upside down.
  layout(graph, { disableOptimalOrderHeuristic: links.length < ids.length });
  return {
    cornerOf(id: string): Point {
      const { x, y } = graph.node(keyOf(id));
      return { x: x - BOX.width / 2, y: y - BOX.height / 2 };
    },
    routes: links.map(
      ({ from, to }, at): Point[] => graph.edge(keyOf(from), keyOf(to), `${at}`).points,
    ),
  };
}

/** A smooth line through the points, level with the direction at each. */
export function curveThrough(points: Point[], direction: Direction): string {
  return points
    .map(({ x, y }, at) => {
      const last = points[at - 1];
      if (!last) return `M${x},${y}`;
      const [midX, midY] = [(last.x + x) / 2, (last.y + y) / 2];
      return direction === "down"
        ? `C${last.x},${midY} ${x},${midY} ${x},${y}`
        : `C${midX},${last.y} ${midX},${y} ${x},${y}`;
    })
    .join(" ");
}
