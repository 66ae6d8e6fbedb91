import { ActionIcon, Button, Drawer, Stack } from "@mantine/core";
import { useDisclosure } from "@mantine/hooks";
import { History as HistoryIcon, MessageSquareOff, Plus } from "lucide-react";
import { Link, useLocation, useSearchParams } from "wouter";
import { ApiError } from "@/api/client";
import { chatPath, usePathParts } from "@/ui/links";
import { usePageTitle } from "@/ui/Page";
import { Empty } from "@/ui/states";
import { AgentPicker } from "./AgentPicker";
import classes from "./Chat.module.css";
import { History } from "./History";
import { Name } from "./Name";
import { ASSISTANT, useAgents, useConversation } from "./queries";
import { Thread } from "./Thread";

export default function Chat() {
  const [, conversation] = usePathParts();
  const [, navigate] = useLocation();
  const about = useConversation(conversation);
  const [agent, choose] = useChosenAgent();
  const [isListOpen, list] = useDisclosure();
  const name = conversation ? (about.data?.name ?? "Chat") : "New chat";
  usePageTitle(name);
  return (
    <div className={classes.page}>
      <nav className={classes.history} aria-label="Your chats">
        <Button component={Link} href="/chat" variant="default" leftSection={<Plus size={16} />}>
          New chat
        </Button>
        <History current={conversation} />
      </nav>
      <Drawer opened={isListOpen} onClose={list.close} title="Your chats" size={320}>
        <Stack gap={4}>
          <History current={conversation} onOpen={list.close} />
        </Stack>
      </Drawer>
      <div className={classes.talk}>
        <div className={classes.bar}>
          <Name key={conversation} name={name} conversation={about.data?.conversation} />
          <div className={classes.whenNarrow}>
            <ActionIcon {...IN_THE_BAR} aria-label="Your chats" onClick={list.open}>
              <HistoryIcon size={18} />
            </ActionIcon>
            <ActionIcon {...IN_THE_BAR} aria-label="New chat" component={Link} href="/chat">
              <Plus size={18} />
            </ActionIcon>
          </div>
        </div>
        {about.error instanceof ApiError && about.error.status === 404 ? (
          <Empty icon={MessageSquareOff} title="You have no chat at this address" />
        ) : (
          <Thread
            agent={conversation ? undefined : agent}
            conversation={conversation}
            onConversation={(begun) => navigate(chatPath(begun))}
            tools={!conversation && <AgentPicker agent={agent} onChoose={choose} />}
            takesFocus
          />
        )}
      </div>
    </div>
  );
}

const IN_THE_BAR = { variant: "subtle", color: "gray", size: "lg" };

/** The one in the address, or the Assistant, or the first that the user may talk to. */
function useChosenAgent() {
  const [search, setSearch] = useSearchParams();
  const names = useAgents().data?.map(({ name }) => name) ?? [];
  const usual = names.includes(ASSISTANT) ? ASSISTANT : (names[0] ?? ASSISTANT);
  const choose = (agent: string) => setSearch(agent === usual ? {} : { agent }, { replace: true });
  return [search.get("agent") ?? usual, choose] as const;
}
