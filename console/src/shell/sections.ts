import {
  Activity,
  Blocks,
  BrainCircuit,
  Briefcase,
  ChartColumn,
  ClipboardList,
  Cpu,
  Inbox,
  type LucideIcon,
  MessageSquare,
  Network,
  SquarePen,
  Table2,
  Users,
} from "lucide-react";
import type { Right } from "@/api/me";

export type Section = { path: string; label: string; icon: LucideIcon; right?: Right };

export const FOR_STAFF: Section[] = [
  { path: "/chat", label: "Chat", icon: MessageSquare },
  { path: "/inbox", label: "Inbox", icon: Inbox },
  { path: "/tables", label: "Tables", icon: Table2 },
  { path: "/forms", label: "Forms", icon: ClipboardList },
  { path: "/cases", label: "Cases", icon: Briefcase },
];

const right = "edit_definitions";

export const FOR_BUILDERS: Section[] = [
  { path: "/build/definitions", label: "Definitions", icon: SquarePen, right },
  { path: "/build/actions", label: "Actions", icon: Blocks, right },
  { path: "/build/network", label: "Agent network", icon: Network, right },
  { path: "/learning", label: "Learning", icon: BrainCircuit, right },
  { path: "/traces", label: "Traces", icon: Activity, right: "read_traces" },
  { path: "/build/models", label: "Models", icon: Cpu, right },
  { path: "/build/people", label: "Users and roles", icon: Users, right },
  { path: "/build/usage", label: "Usage", icon: ChartColumn, right: "monitor" },
];
