/** /embed.js, whose exports become the global `Deskhand` in another site's page. */

import { elementOf, type Options, openFrame } from "./frame";

export { button } from "./button";

type ChatOptions = Options & {
  agent?: string;
  conversation?: string;
  onConversation?: (conversation: string) => void;
};

export function chat(place: string | Element, options: ChatOptions) {
  const { agent, conversation, onConversation } = options;
  const { frame, remove } = openFrame(
    elementOf(place),
    options,
    { agent, conversation },
    (said) => {
      if (said.type === "conversation") onConversation?.(said.conversation);
    },
  );
  frame.title = "Chat";
  Object.assign(frame.style, { height: "100%", minHeight: "24rem" });
  return { remove };
}
