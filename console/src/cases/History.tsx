import { Anchor, Badge, Button, Code, Group, Stack, Text, Timeline } from "@mantine/core";
import { Link } from "wouter";
import type { Shapes } from "@/api/client";
import { useMe } from "@/api/me";
import { Folded } from "@/inbox/Folded";
import { RetryButton } from "@/inbox/RunButtons";
import { useReadsTraces } from "@/traces/rights";
import { tracePath } from "@/ui/links";
import { StatusBadge } from "@/ui/StatusBadge";
import { When } from "@/ui/When";
import { labelOf } from "@/ui/words";
import { Trouble } from "./Trouble";
import { type Case, useOperation } from "./useCall";

type Happening = Shapes["CaseHappening"];

const DEEDS: Record<string, string> = {
  open: "opened the case",
  message: "wrote",
  document: "added a document",
  evaluate: "had the case looked at again",
  set: "changed the details",
  close: "closed the case",
  start: "started an item",
  skip: "skipped an item",
  occur: "reported an event",
  complete: "completed a stage",
};
const FATES = {
  started: { color: "green", children: "Started" },
  passed_over: { color: "yellow", children: "Not started" },
  ruled_out: { color: "gray", children: "Ruled out" },
  not_chosen: { color: "gray", children: "Not chosen" },
};

/** Each event, with the intents that it started, and why the others did not start. */
export function History({ of }: { of: Case }) {
  const evaluate = useOperation(of, "evaluate");
  return (
    <Stack align="flex-start">
      <Timeline bulletSize={12} lineWidth={2} w="100%">
        {of.history.map((event) => (
          <Timeline.Item key={event.number}>
            <Event event={event} mayRetry={of.status === "open"} />
          </Timeline.Item>
        ))}
      </Timeline>
      <Trouble of={evaluate} />
      {of.operations.includes("evaluate") && (
        <Button
          variant="default"
          size="xs"
          loading={evaluate.isPending}
          onClick={() => evaluate.send({})}
        >
          Look at the case again
        </Button>
      )}
    </Stack>
  );
}

function Event({ event, mayRetry }: { event: Happening; mayRetry: boolean }) {
  const [isOwn, readsTraces] = [event.by === useMe().user, useReadsTraces()];
  const isChosen = ({ fate }: Shapes["IntentFate"]) => fate === "started" || fate === "passed_over";
  const [chosen, others] = [
    event.intents.filter(isChosen),
    event.intents.filter((it) => !isChosen(it)),
  ];
  const subject = ["work_done", "set"].includes(event.type)
    ? event.subject?.split(", ").map(labelOf).join(", ")
    : event.subject;
  return (
    <Stack gap={6} mt={-4} style={{ overflowWrap: "anywhere" }}>
      <Group gap="2px 8px">
        <Text size="sm" fw={600}>
          {event.type === "work_done"
            ? "Work ended"
            : `${event.by} ${DEEDS[event.type] ?? event.type}`}
        </Text>
        <Text size="xs" c="dimmed">
          <When at={event.at} />
        </Text>
        {(isOwn || readsTraces) && (
          <Anchor component={Link} href={tracePath(event.run)} size="xs">
            Trace
          </Anchor>
        )}
        {event.status !== "handled" && <StatusBadge status={event.status} />}
        {event.status === "failed" && isOwn && mayRetry && (
          <RetryButton run={event.run} size="compact-xs" />
        )}
      </Group>
      {subject && (
        <Text size="sm" lineClamp={3}>
          {subject}
        </Text>
      )}
      {chosen.map((intent) => (
        <Fate key={intent.name} intent={intent} />
      ))}
      {others.length > 0 && (
        <Folded
          open={chosen.length === 0}
          title={chosen.length === 0 ? "Why nothing started" : "Why the others did not start"}
        >
          {others.map((intent) => (
            <Fate key={intent.name} intent={intent} />
          ))}
        </Folded>
      )}
    </Stack>
  );
}

function Fate({
  intent: { name, description, when, fate, why },
}: {
  intent: Shapes["IntentFate"];
}) {
  return (
    <Stack gap={2} px="sm" py={8} bg="var(--panel)" bdrs="md">
      <Group gap="xs">
        <Text size="sm" fw={600}>
          {labelOf(name)}
        </Text>
        <Badge size="sm" {...FATES[fate]} />
      </Group>
      <Text size="sm">
        {why} {when && <Code>{when}</Code>}
      </Text>
      {description && (
        <Text size="xs" c="dimmed">
          Meant for: {description}
        </Text>
      )}
    </Stack>
  );
}
