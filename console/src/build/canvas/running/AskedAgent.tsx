import { Anchor, Group, Stack, Text } from "@mantine/core";
import { Link } from "wouter";
import type { Json } from "@/api/client";
import { Folded } from "@/inbox/Folded";
import { gistOf, LongText, Values } from "@/inbox/Values";
import { isRows, partsOf } from "@/runs/outcome/shapes";
import { Words } from "@/runs/outcome/Words";
import { Part } from "@/traces/Part";
import type { Step } from "@/traces/steps";
import { tracePath } from "@/ui/links";
import { RowsTable } from "@/ui/RowsTable";
import { StatusBadge } from "@/ui/StatusBadge";
import { counted } from "@/ui/words";
import { activityOf, passagesOf, thoughtsIn } from "./activity";
import { isPutAside } from "./matching";

type Props = { run: string; attempt: Step };

/** An ask step: what its agent was told, did and answered, also where the step then failed. */
export function AskedAgent({ run, attempt }: Props) {
  const current = attempt.steps.filter((step) => !isPutAside(step));
  const [agent, reading] = ["agent", "reading"].map((it) =>
    current.find(({ kind }) => kind === it),
  );
  if (!agent) return null;
  const activity = activityOf(agent);
  return (
    <>
      <Part title="Input" raw={agent.input}>
        <Values value={agent.input} exact />
      </Part>
      {activity.length > 0 && (
        <Part title={`What ${agent.name} did`} raw={agent.steps}>
          <Stack component="ol" gap={8} m={0} p={0} style={{ listStyle: "none" }}>
            {activity.map((step) => (
              <li key={step.path}>
                <Doing run={run} step={step} />
              </li>
            ))}
          </Stack>
        </Part>
      )}
      {agent.output !== null && (
        <Part title="Answer" raw={attempt.output ?? agent.output}>
          <Stack gap="xs">
            <Words passages={passagesOf(agent)} />
            {reading ? <Records name={attempt.name} reading={reading} /> : <Given agent={agent} />}
          </Stack>
        </Part>
      )}
    </>
  );
}

function Doing({ run, step }: { run: string; step: Step }) {
  const thoughts = thoughtsIn(step);
  if (thoughts) {
    return (
      <Folded title="What it thought">
        <LongText text={thoughts} />
      </Folded>
    );
  }
  const { rows } = (step.output ?? {}) as Json;
  const facts = [gistOf(step.input), isRows(rows) && counted(rows.length, "row")];
  const inTheTrace = `${tracePath(run)}?${new URLSearchParams({ step: step.path })}`;
  return (
    <>
      <Group gap="xs" justify="space-between" wrap="nowrap">
        <Anchor component={Link} href={inTheTrace} size="sm" truncate>
          {step.name}
        </Anchor>
        <StatusBadge status={step.status} />
      </Group>
      <Text size="xs" c="dimmed" lineClamp={3} style={{ overflowWrap: "anywhere" }}>
        {[...facts, step.error?.message].filter(Boolean).join(" · ")}
      </Text>
    </>
  );
}

function Records({ name, reading }: { name: string; reading: Step }) {
  const { rows, truncated } = (reading.output ?? {}) as Json;
  if (isRows(rows) && rows.length > 0) {
    return <RowsTable name={name} rows={rows} truncated={truncated === true} />;
  }
  return (
    <Text size="sm" c="dimmed">
      {reading.status === "running" ? "Reading it into records…" : "No records came of it."}
    </Text>
  );
}

function Given({ agent }: { agent: Step }) {
  const { tables, fields } = partsOf(agent.name, agent.output as Json);
  return (
    <>
      {Object.keys(fields).length > 0 && <Values value={fields} exact />}
      {tables.map(({ action, rows, truncated }, place) => (
        <RowsTable key={place} name={action} rows={rows} truncated={truncated} />
      ))}
    </>
  );
}
