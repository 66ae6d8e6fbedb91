import { Group, Paper, Stack, Text, ThemeIcon } from "@mantine/core";
import { useId } from "react";
import type { Shapes } from "@/api/client";
import { Answering } from "@/inbox/answering/Answering";
import { Asked } from "@/inbox/answering/Asked";
import { headlineOf, PAUSE_ICONS } from "@/inbox/answering/pauses";
import { When } from "@/ui/When";

type Props = {
  run: string;
  waiting: Shapes["Waiting"];
  /** Called once the answer is recorded. The run goes on in the background. */
  onAnswered: () => void;
  /** Without frame and headline, for a parent that has both. */
  bare?: boolean;
};

/** An approval, choice, question or task, with the means to answer it. */
export function WaitingCard({ run, waiting, onAnswered, bare }: Props) {
  const [headline, Icon] = [useId(), PAUSE_ICONS[waiting.type]];
  const body = (
    <Stack gap="sm">
      <Asked waiting={waiting} />
      <Deadline waiting={waiting} />
      {/* The key keeps what was typed for one pause from answering the next. */}
      <Answering key={waiting.id} run={run} waiting={waiting} onAnswered={onAnswered} />
    </Stack>
  );
  if (bare) return body;
  return (
    <Paper withBorder p="md" role="group" aria-labelledby={headline}>
      <Group gap="xs" mb="xs" wrap="nowrap">
        <ThemeIcon variant="light" color="yellow" size={26} radius="xl">
          <Icon size={15} />
        </ThemeIcon>
        <Text id={headline} fw={600} size="sm" style={{ overflowWrap: "anywhere" }}>
          {headlineOf(waiting)}
        </Text>
      </Group>
      {body}
    </Paper>
  );
}

function Deadline({ waiting: { type, expires_at, wake_at } }: { waiting: Shapes["Waiting"] }) {
  if (!expires_at && !wake_at) return null;
  return (
    <Text size="xs" c="dimmed">
      {wake_at && (
        <>
          {type === "time" ? "Goes on" : "Stops waiting"}: <When at={wake_at} />.{" "}
        </>
      )}
      {expires_at && (
        <>
          Expires: <When at={expires_at} />.
        </>
      )}
    </Text>
  );
}
