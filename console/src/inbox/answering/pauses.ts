import {
  Clock,
  Hourglass,
  ListChecks,
  type LucideIcon,
  MessageCircleQuestion,
  ShieldCheck,
  Split,
} from "lucide-react";
import type { Shapes } from "@/api/client";
import { labelOf } from "@/ui/words";

export type Waiting = Shapes["Waiting"];

export const PAUSE_ICONS: Record<Waiting["type"], LucideIcon> = {
  approval: ShieldCheck,
  task: ListChecks,
  choice: Split,
  question: MessageCircleQuestion,
  time: Clock,
  event: Hourglass,
};

export function headlineOf({ type, action }: Waiting): string {
  const sort = type === "time" || type === "event" ? "Waiting" : labelOf(type);
  return action ? `${sort}: ${labelOf(action)}` : sort;
}
