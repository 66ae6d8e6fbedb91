import type { Shapes } from "@/api/client";

type Props = {
  agent?: string;
  conversation?: string;
  onConversation: (conversation: string) => void;
  /** Sends a message in another way than `POST /api/ask`, such as with unsaved definitions. */
  ask?: (message: Shapes["Ask"], key: string) => Promise<Shapes["Result"]>;
};

/** One conversation and its message box. It fills the height of its parent. */
export function Thread(_props: Props) {
  return <span>PLACEHOLDER</span>;
}
