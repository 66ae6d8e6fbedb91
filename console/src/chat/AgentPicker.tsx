import { Button, Menu, Text } from "@mantine/core";
import { Check, ChevronDown, MessageSquare } from "lucide-react";
import { ASSISTANT, useAgents } from "./queries";

type Props = { agent: string; onChoose: (agent: string) => void };

export function AgentPicker({ agent, onChoose }: Props) {
  const isFront = (name: string) => Number(name === ASSISTANT);
  const agents = useAgents().data?.toSorted((a, b) => isFront(b.name) - isFront(a.name)) ?? [];
  if (agents.every(({ name }) => name === agent)) return null;
  const shown = agents.find(({ name }) => name === agent)?.display_name ?? agent;
  return (
    <Menu
      position="top-start"
      width={320}
      shadow="md"
      withInitialFocusPlaceholder={false}
      menuItemTabIndex={0}
    >
      <Menu.Target>
        <Button
          variant="subtle"
          color="gray"
          size="compact-sm"
          h={34}
          radius="xl"
          fw={500}
          rightSection={<ChevronDown size={14} />}
          aria-label={`Agent: ${shown}`}
        >
          {shown}
        </Button>
      </Menu.Target>
      <Menu.Dropdown mah="min(60dvh, 30rem)" style={{ overflowY: "auto" }}>
        {agents.map(({ name, display_name, description, icon }) => (
          <Menu.Item
            key={name}
            onClick={() => onChoose(name)}
            leftSection={
              <Text span w={22} ta="center" lh={1} aria-hidden>
                {icon ?? <MessageSquare size={16} />}
              </Text>
            }
            rightSection={name === agent && <Check size={15} aria-label="Chosen" />}
          >
            {display_name}
            <Text size="xs" c="dimmed" lineClamp={2}>
              {description}
            </Text>
          </Menu.Item>
        ))}
      </Menu.Dropdown>
    </Menu>
  );
}
