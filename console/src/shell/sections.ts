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

/** Any one of its `rights` puts it in the menu. */
export type Section = { path: string; label: string; icon: LucideIcon; rights?: Right[] };

export const FOR_STAFF: Section[] = [
  { path: "/chat", label: "Chat", icon: MessageSquare },
  { path: "/inbox", label: "Inbox", icon: Inbox },
  { path: "/tables", label: "Tables", icon: Table2 },
  { path: "/forms", label: "Forms", icon: ClipboardList },
  { path: "/cases", label: "Cases", icon: Briefcase },
];

const rights: Right[] = ["edit_definitions"];
const toTrace: Right[] = [...rights, "read_traces", "read_trace_data"];

export const FOR_BUILDERS: Section[] = [
  { path: "/build/definitions", label: "Definitions", icon: SquarePen, rights },
  { path: "/build/actions", label: "Actions", icon: Blocks, rights },
  { path: "/build/network", label: "Agent network", icon: Network, rights },
  { path: "/learning", label: "Learning", icon: BrainCircuit, rights },
  { path: "/traces", label: "Traces", icon: Activity, rights: toTrace },
  { path: "/build/models", label: "Models", icon: Cpu, rights },
  { path: "/build/people", label: "Users and roles", icon: Users, rights },
  { path: "/build/usage", label: "Usage", icon: ChartColumn, rights: [...rights, "monitor"] },
];
