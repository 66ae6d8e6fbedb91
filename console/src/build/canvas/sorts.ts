import {
  Bell,
  Bot,
  CalendarClock,
  ClipboardCheck,
  Columns3,
  DatabaseZap,
  Funnel,
  Group,
  Hourglass,
  ListEnd,
  type LucideIcon,
  OctagonX,
  Radio,
  Scale,
  Split,
  TableProperties,
  Zap,
} from "lucide-react";
import type { Json } from "@/api/client";

export type Sort = {
  key: string;
  title: string;
  about: string;
  icon: LucideIcon;
  /** The label of the field for its own key. */
  label: string;
  /** What a new one is called. */
  id: string;
  /** Its other keys that are always shown, and those that are shown once they are set. */
  usual?: string[];
  rare?: string[];
  /** What a new one holds, where that is more than an empty text under its key. */
  start?: Json;
};

// biome-ignore format: a table
export const SORTS: Sort[] = [
  { key: "call", title: "Call an action", label: "Action", id: "called", icon: Zap,
    about: "Any action, or another workflow.", usual: ["with"] },
  { key: "ask", title: "Ask an agent", label: "Agent", id: "answer", icon: Bot,
    about: "Gives text, or records with the fields that you name.",
    usual: ["instruction", "fields", "data"], rare: ["files"] },
  { key: "if", title: "Branch", label: "Condition", id: "branch", icon: Split,
    about: "Takes some steps if a condition holds, or else others.",
    // biome-ignore lint/suspicious/noThenProperty: a step's key, and no promise
    start: { if: "", then: [] } },
  { key: "parallel", title: "Side by side", label: "", id: "both", icon: Columns3,
    about: "Takes several steps in parallel.", start: { parallel: [] } },
  { key: "steps", title: "Group", label: "", id: "group", icon: Group,
    about: "Takes several steps as one, to repeat them for each row or retry them.",
    start: { steps: [] } },
  { key: "filter", title: "Filter rows", label: "Condition", id: "kept", icon: Funnel,
    about: "Keeps the rows that meet a condition.", usual: ["rows"] },
  { key: "map", title: "Map rows", label: "Columns", id: "mapped", icon: TableProperties,
    about: "Gives the rows new columns, or totals them.", usual: ["rows"], start: { map: {} } },
  { key: "save", title: "Save rows", label: "Table", id: "saved", icon: DatabaseZap,
    about: "Writes the rows to a table, all or none.",
    usual: ["rows"], rare: ["operation", "match", "approval"] },
  { key: "task", title: "Ask a person", label: "Task", id: "task", icon: ClipboardCheck,
    about: "Waits until somebody has done a task, or filled in a form.",
    usual: ["roles", "users", "form"] },
  { key: "notify", title: "Notify", label: "Message", id: "told", icon: Bell,
    about: "Puts a message in people's inboxes.", usual: ["roles", "users"] },
  { key: "queue", title: "Leave for a worker", label: "Agent or action", id: "queued", icon: ListEnd,
    about: "Queues an agent or an action in the background, and goes on at once.",
    usual: ["instruction", "with"], rare: ["files"] },
  { key: "wait", title: "Wait", label: "How long", id: "pause", icon: Hourglass,
    about: "Waits for a length of time.", start: { wait: "1 hour" } },
  { key: "wait_until", title: "Wait until", label: "Until", id: "due", icon: CalendarClock,
    about: "Waits until a date or a time." },
  { key: "wait_for", title: "Wait for an event", label: "Event", id: "event", icon: Radio,
    about: "Waits until an event is sent.", usual: ["key"] },
  { key: "evaluate", title: "Evaluate a case", label: "Case definition", id: "weighed", icon: Scale,
    about: "Has a case weigh its intents.", usual: ["case", "instruction"] },
  { key: "fail", title: "Fail", label: "Message", id: "stop", icon: OctagonX,
    about: "Stops with a message." },
];

export const AGENT_KINDS = ["agent", "external_agent"];

export function sortOf(step: Json): Sort | undefined {
  return SORTS.find(({ key }) => Object.hasOwn(step, key));
}
