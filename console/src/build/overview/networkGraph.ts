import { Bot, Globe, Workflow, Wrench } from "lucide-react";
import type { Shapes } from "@/api/client";
import type { GraphEdge, GraphNode } from "@/ui/Graph";
import { counted } from "@/ui/words";

type Agent = Shapes["NetworkAgent"];
type Part = Shapes["ActionInBrief"];

/** A definition is one box, however many of its actions are in use. Its name is the box's id. */
export function graphOf(agents: Agent[], withTools: boolean) {
  const nodes = new Map<string, GraphNode>(agents.map((agent) => [agent.name, agentBox(agent)]));
  const edges = new Map<string, GraphEdge>();
  const link = (edge: GraphEdge) => edges.set(`${edge.from} ${edge.to}`, edge);
  const add = ({ definition, kind }: Part, icon: GraphNode["icon"]) => {
    nodes.set(definition, { id: definition, title: definition, about: kind, icon, color: "gray" });
    return definition;
  };
  for (const { name, parents, asks, callers, tools } of agents) {
    for (const parent of parents) link({ from: parent, to: name });
    for (const asked of asks) link({ from: name, to: asked, dashed: true });
    for (const caller of callers) link({ from: add(caller, Workflow), to: name, dashed: true });
    for (const tool of withTools ? tools : []) link({ from: name, to: add(tool, Wrench) });
  }
  return { nodes: [...nodes.values()], edges: [...edges.values()] };
}

function agentBox({ name, display_name, model, tools }: Agent): GraphNode {
  const about = [model ?? "Another service", tools.length > 0 && counted(tools.length, "tool")];
  return {
    id: name,
    title: display_name,
    about: about.filter(Boolean).join(" · "),
    icon: model ? Bot : Globe,
    color: "blue",
  };
}
