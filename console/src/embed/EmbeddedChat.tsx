import { Button, Group, Stack } from "@mantine/core";
import { SquarePen } from "lucide-react";
import { useState } from "react";
import { Thread } from "@/chat/Thread";
import { settings, tell } from "./channel";

export default function EmbeddedChat() {
  const [conversation, setConversation] = useState(settings.get("conversation") ?? undefined);
  const [round, setRound] = useState(0);
  const keep = (begun: string) => {
    setConversation(begun);
    tell({ type: "conversation", conversation: begun });
  };
  const beginAnew = () => {
    setConversation(undefined);
    setRound(round + 1);
  };
  return (
    <Stack h="100dvh" gap={0} bg="var(--mantine-color-body)">
      {conversation && (
        <Group justify="flex-end" p={6}>
          <Button
            size="compact-sm"
            variant="subtle"
            leftSection={<SquarePen size={14} />}
            onClick={beginAnew}
          >
            New chat
          </Button>
        </Group>
      )}
      <Stack flex={1} mih={0}>
        <Thread
          key={round}
          agent={settings.get("agent") ?? undefined}
          conversation={conversation}
          onConversation={keep}
        />
      </Stack>
    </Stack>
  );
}
