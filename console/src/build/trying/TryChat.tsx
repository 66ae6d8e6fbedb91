import { Box, Button } from "@mantine/core";
import { RotateCcw } from "lucide-react";
import { useState } from "react";
import { Thread } from "@/chat/Thread";
import { askIn, type TryOf } from "./queries";

export function TryChat({ of, agent }: { of: TryOf; agent: string }) {
  const [conversation, setConversation] = useState<string>();
  const startOver = conversation && (
    <Button
      size="compact-xs"
      variant="subtle"
      leftSection={<RotateCcw size={13} />}
      onClick={() => setConversation(undefined)}
    >
      Start over
    </Button>
  );
  return (
    <Box flex={1} mih={0}>
      <Thread
        agent={agent}
        conversation={conversation}
        onConversation={setConversation}
        ask={askIn(of)}
        tools={startOver}
      />
    </Box>
  );
}
