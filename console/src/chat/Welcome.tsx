import { Avatar, Stack, Text, Title, UnstyledButton } from "@mantine/core";
import { MessageSquare, MessageSquareOff } from "lucide-react";
import type { Shapes } from "@/api/client";
import { AiMark } from "@/ui/AiMark";
import { Empty, Loaded } from "@/ui/states";
import { useAgents } from "./queries";
import classes from "./Thread.module.css";

type Props = { agent: string; isUnsaved: boolean; onAsk: (message: string) => void };

const SUGGESTIONS_SHOWN = 6;

/** A conversation before its first message. */
export function Welcome({ agent, isUnsaved, onAsk }: Props) {
  const agents = useAgents();
  return (
    <Stack my="auto">
      <Loaded query={agents}>
        {(all) => {
          const found = all.find(({ name }) => name === agent);
          if (found) return <Greeting agent={found} onAsk={onAsk} />;
          if (isUnsaved) return <Empty icon={MessageSquare} title={`Say something to ${agent}`} />;
          return (
            <Empty
              icon={MessageSquareOff}
              title={`${agent} is not open to you`}
              text="Choose another agent, or ask your administrator for access."
            />
          );
        }}
      </Loaded>
    </Stack>
  );
}

function Greeting({ agent, onAsk }: { agent: Shapes["Agent"]; onAsk: Props["onAsk"] }) {
  return (
    <Stack align="center" ta="center" gap={6}>
      <Avatar size={52} color="blue" mb={6} aria-hidden>
        {agent.icon ?? <MessageSquare size={24} />}
      </Avatar>
      <Title order={2} fz="1.375rem">
        Ask {agent.display_name}
      </Title>
      <Text c="dimmed" maw="30rem">
        {agent.description}
      </Text>
      <AiMark action={agent.name} label="Uses AI" />
      <div className={classes.suggestions}>
        {[...new Set(agent.suggestions)].slice(0, SUGGESTIONS_SHOWN).map((suggestion) => (
          <UnstyledButton key={suggestion} onClick={() => onAsk(suggestion)}>
            {suggestion}
          </UnstyledButton>
        ))}
      </div>
    </Stack>
  );
}
