import { Button, Group, Modal, Stack, Tabs, Text } from "@mantine/core";
import { useQuery, useQueryClient } from "@tanstack/react-query";
import { useState } from "react";
import { api, got } from "@/api/client";
import { Missing } from "@/inbox/Missing";
import { INBOX, REFRESH_MS, refreshInbox, SOON_MS } from "@/inbox/queries";
import { useFilters } from "@/inbox/useFilters";
import { WaitingCard } from "@/runs/WaitingCard";
import { AiNotice } from "@/ui/AiNotice";
import { Page } from "@/ui/Page";
import { Failed } from "@/ui/states";
import { When } from "@/ui/When";
import { labelOf } from "@/ui/words";
import classes from "./Case.module.css";
import { CaseChat } from "./CaseChat";
import { CaseStatus } from "./CaseStatus";
import { Documents } from "./Documents";
import { History } from "./History";
import { Plan } from "./Plan";
import { Trouble } from "./Trouble";
import { type Case, useOperation } from "./useCall";
import { Variables } from "./Variables";
import { Work } from "./Work";

const BACK = { href: "/cases", label: "Cases" };

export function CasePage({ id }: { id: string }) {
  const [queries, filters] = [useQueryClient(), useFilters()];
  const query = useQuery({
    queryKey: [INBOX, "case", id],
    queryFn: () => got(api.GET("/api/cases/{id}", { params: { path: { id } } })),
    refetchInterval: ({ state }) => (state.data && isBusy(state.data) ? SOON_MS : REFRESH_MS),
  });
  if (!query.data) return <Missing what="case" back={BACK} query={query} />;
  const isOpen = query.data.status === "open";
  const operations = query.data.operations.filter((each) => isOpen || each === "document");
  const shown = { ...query.data, operations };
  return (
    <Page
      title={labelOf(shown.kind)}
      back={BACK}
      about={
        <Group gap="2px 8px">
          <CaseStatus status={shown.status} />
          <span>
            {id} · opened by {shown.opened_by} · <When at={shown.opened_at} />
          </span>
          {shown.operations.includes("message") && <AiNotice action={`${shown.kind}.message`} />}
        </Group>
      }
      actions={operations.includes("close") && <Closing of={shown} />}
    >
      <Failed error={query.error} retry={query.refetch} />
      <div className={classes.sides}>
        <Stack>
          {shown.tasks.map(({ run, waiting }) => (
            <WaitingCard
              key={waiting.id}
              run={run}
              waiting={waiting}
              onAnswered={() => refreshInbox(queries)}
            />
          ))}
          <Tabs
            value={filters.get("tab") === "intents" ? "intents" : "chat"}
            onChange={(tab) => filters.set({ tab: tab === "chat" ? null : tab })}
          >
            <Tabs.List mb="md">
              <Tabs.Tab value="chat">Chat</Tabs.Tab>
              <Tabs.Tab value="intents">What happened, and why</Tabs.Tab>
            </Tabs.List>
            <Tabs.Panel value="chat">
              <CaseChat of={shown} />
            </Tabs.Panel>
            <Tabs.Panel value="intents">
              <History of={shown} />
            </Tabs.Panel>
          </Tabs>
        </Stack>
        <Stack>
          <Variables of={shown} />
          <Documents of={shown} />
          <Plan of={shown} />
          <Work of={shown} />
        </Stack>
      </div>
    </Page>
  );
}

function isBusy({ work, history }: Case): boolean {
  return [...work, ...history].some(({ status }) => status === "running" || status === "pending");
}

function Closing({ of }: { of: Case }) {
  const [close, [isAsking, setAsking]] = [useOperation(of, "close"), useState(false)];
  return (
    <>
      <Button variant="default" onClick={() => setAsking(true)}>
        Close the case…
      </Button>
      <Modal opened={isAsking} onClose={() => setAsking(false)} title="Close this case?">
        <Stack>
          <Text size="sm">Its open tasks and work are cancelled. It cannot be opened again.</Text>
          <Trouble of={close} />
          <Group justify="flex-end" gap="xs">
            <Button variant="default" onClick={() => setAsking(false)}>
              Keep it open
            </Button>
            <Button color="red" loading={close.isPending} onClick={() => close.send({})}>
              Close for good
            </Button>
          </Group>
        </Stack>
      </Modal>
    </>
  );
}
