import { Box, Button, Drawer, Group, Stack, Switch, Text } from "@mantine/core";
import { Network as NetworkIcon } from "lucide-react";
import { useMemo } from "react";
import { Link, useLocation } from "wouter";
import type { Shapes } from "@/api/client";
import { AiMark } from "@/ui/AiMark";
import { Graph } from "@/ui/Graph";
import { editorPath } from "@/ui/links";
import { Page } from "@/ui/Page";
import { Empty, Loaded } from "@/ui/states";
import { graphOf } from "./networkGraph";
import { Fact, New, ofKind, Rows, ToEditor, ToEditors, WritesBadge } from "./parts";
import { useInAddress, useNetwork } from "./queries";

type Agent = Shapes["NetworkAgent"];

export default function Network() {
  const [tools, setTools] = useInAddress("tools");
  const actions = (
    <>
      <Switch
        label="Show tools"
        mr="xs"
        checked={Boolean(tools)}
        onChange={(event) => setTools(event.currentTarget.checked ? "shown" : null)}
      />
      <New kind="agent" />
    </>
  );
  return (
    <Page
      title="Agent network"
      about="A solid arrow hands a request over. A dashed one asks, and gets the answer back."
      width="full"
      actions={actions}
    >
      <Loaded query={useNetwork()}>
        {(agents) => <Picture agents={agents} withTools={Boolean(tools)} />}
      </Loaded>
    </Page>
  );
}

function Picture({ agents, withTools }: { agents: Agent[]; withTools: boolean }) {
  const [chosen, choose] = useInAddress("agent");
  const [, navigate] = useLocation();
  const graph = useMemo(() => graphOf(agents, withTools), [agents, withTools]);
  const agent = agents.find(({ name }) => name === chosen);

  function open(id: string) {
    if (agents.some(({ name }) => name === id)) return choose(id);
    const parts = agents.flatMap(({ callers, tools }) => [...callers, ...tools]);
    const part = parts.find(({ definition }) => definition === id);
    if (part) navigate(editorPath(part.kind, part.definition));
  }

  if (agents.length === 1 && agents[0]?.tools.length === 0) {
    const text = "Make an agent, and name the Assistant as its parent.";
    return <Empty icon={NetworkIcon} title="There is only the Assistant so far" text={text} />;
  }
  return (
    <Box flex={1} mih="20rem" bd="1px solid var(--line)" bdrs="md" style={{ overflow: "hidden" }}>
      <Graph label="Agent network" direction="right" {...graph} chosen={chosen} onChoose={open} />
      <Drawer opened={Boolean(agent)} onClose={() => choose(null)} title={agent?.display_name}>
        {agent && <AgentDetails agent={agent} />}
      </Drawer>
    </Box>
  );
}

function AgentDetails({ agent }: { agent: Agent }) {
  const callers = agent.callers.map(({ kind, definition }) => ({ kind, name: definition }));
  return (
    <Stack style={{ overflowWrap: "anywhere" }}>
      {agent.description && <Text size="sm">{agent.description}</Text>}
      <Group gap="sm">
        <Button component={Link} href={editorPath(agent.kind, agent.name)}>
          Edit and try
        </Button>
        <AiMark action={agent.name} label="Data and models" />
      </Group>
      {agent.model && <Fact label="Model">{agent.model}</Fact>}
      <Fact label="Gets requests from">
        <ToEditors all={[...ofKind("agent", agent.parents), ...callers]} none="People, directly" />
      </Fact>
      <Fact label="Roles that may use it">
        <ToEditors
          all={ofKind("role", agent.for_everyone ? [] : agent.roles)}
          none={agent.for_everyone ? "Everyone" : "None: only admin"}
        />
      </Fact>
      {agent.tools.length > 0 && (
        <Fact label="Tools">
          <Rows label="Tools">
            {agent.tools.map(({ name, kind, definition, writes }) => (
              <Group component="li" key={name} justify="space-between" px="sm" py={6}>
                <span>
                  <ToEditor kind={kind} name={definition} />
                  {name.slice(definition.length)}
                </span>
                <WritesBadge writes={writes} />
              </Group>
            ))}
          </Rows>
        </Fact>
      )}
    </Stack>
  );
}
