import { Alert, Anchor, Group, Stack, Text, Title } from "@mantine/core";
import { useEffect, useRef, useState } from "react";
import type { Json, Shapes } from "@/api/client";
import { Values } from "@/inbox/Values";
import { RunView } from "@/runs/RunView";
import { ModelReply, ModelRequest } from "@/traces/ModelCall";
import { AiMark } from "@/ui/AiMark";
import { tracePath } from "@/ui/links";
import { counted } from "@/ui/words";
import type { TryOf } from "./queries";
import classes from "./Trying.module.css";

type Props = { run: string; action: string; of: TryOf; now: TryOf; isAPrompt: boolean };

/** The output of a prompt's `NAME.try`. */
type Passed = {
  model: string;
  prompt: Json[];
  schema: Json | null;
  refused: { reply: string; problem: string }[];
  reply: string | null;
  output: Json | null;
  problem: string | null;
};

export function TryResult({ run, action, of, now, isAPrompt }: Props) {
  const [result, setResult] = useState<Shapes["Result"]>();
  const shown = useRef<HTMLDivElement>(null);
  // A long form would leave it out of sight.
  useEffect(() => void (result && shown.current?.scrollIntoView({ block: "nearest" })), [result]);
  const tokens = result ? result.usage.input_tokens + result.usage.output_tokens : 0;
  const hasChanged = Object.values(now.files ?? {}).some(
    (text) => !Object.values(of.files ?? {}).includes(text),
  );
  const about = [
    `As ${of.user}`,
    tokens > 0 && counted(tokens, "token"),
    hasChanged && "before your latest edits",
  ];
  return (
    <Stack ref={shown} gap="sm" className={classes.section} role="group" aria-label="Result">
      <Group justify="space-between" wrap="nowrap">
        <Text size="xs" c="dimmed">
          {about.filter(Boolean).join(" · ")}
        </Text>
        <Anchor href={tracePath(run)} target="_blank" size="xs" flex="none">
          Open the trace
        </Anchor>
      </Group>
      {isAPrompt && result?.status === "done" ? (
        <WhatPassed action={action} passed={result.output as Passed} />
      ) : (
        <RunView run={run} action={action} onResult={setResult} />
      )}
    </Stack>
  );
}

function WhatPassed({ action, passed }: { action: string; passed: Passed }) {
  const { model, prompt, schema, refused, reply, output, problem } = passed;
  return (
    <>
      <Title order={3}>As sent</Title>
      <ModelRequest request={{ messages: prompt, reply_schema: schema }} />
      <Group gap="xs">
        <Title order={3}>Reply</Title>
        <AiMark action={action} />
        <Text size="xs" c="dimmed">
          {model}
        </Text>
      </Group>
      {refused.map((each, position) => (
        <Stack key={position} gap={4}>
          <ModelReply reply={{ text: each.reply }} />
          <Text size="xs" c="red">
            Sent back: {each.problem}
          </Text>
        </Stack>
      ))}
      {reply !== null && reply !== refused.at(-1)?.reply && <ModelReply reply={{ text: reply }} />}
      {problem && <Alert color="red">{problem}</Alert>}
      {output && output.text !== reply && (
        <>
          <Title order={3}>Outputs</Title>
          <Values value={output} exact />
        </>
      )}
    </>
  );
}
