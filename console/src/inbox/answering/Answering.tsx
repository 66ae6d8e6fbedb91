import { Button, Group, Stack, Text, Textarea } from "@mantine/core";
import { useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { Failed, Loaded } from "@/ui/states";
import { isSending } from "../keys";
import { standingQuery } from "../queries";
import type { Waiting } from "./pauses";
import { type Answer, useAnswer } from "./useAnswer";
import { MAX_ANSWER, Verdict } from "./Verdict";

type Props = { run: string; waiting: Waiting; onAnswered: () => void };
type Part = { waiting: Waiting; answer: Answer };

export function Answering({ run, waiting, onAnswered }: Props) {
  const answer = useAnswer(run, waiting.id, onAnswered);
  const isAssigned = waiting.type === "approval" || waiting.type === "task";
  return (
    <>
      {waiting.type === "choice" && <Choices waiting={waiting} answer={answer} />}
      {waiting.type === "question" && <Reply answer={answer} />}
      {isAssigned && <Assigned run={run} waiting={waiting} answer={answer} />}
      <Failed error={answer.error} />
    </>
  );
}

function Choices({ waiting, answer }: Part) {
  return (
    <Group gap="xs">
      {waiting.options.map(({ key, label }) => {
        const choose = key as string | number | boolean | null;
        return (
          <Button
            key={JSON.stringify(key)}
            variant={key === null ? "subtle" : "default"}
            h="auto"
            py={8}
            styles={{ label: { whiteSpace: "normal", overflowWrap: "anywhere", lineHeight: 1.3 } }}
            disabled={answer.isSent}
            loading={answer.isSent && (answer.sent.choose ?? null) === key}
            onClick={() => answer.send(key === null ? { approve: false } : { choose })}
          >
            {label}
          </Button>
        );
      })}
    </Group>
  );
}

function Reply({ answer }: { answer: Answer }) {
  const [text, setText] = useState("");
  const submit = (event: { preventDefault: () => void }) => {
    event.preventDefault();
    if (text.trim() && !answer.isSent) answer.send({ text });
  };
  return (
    <Stack component="form" gap="xs" onSubmit={submit}>
      <Textarea
        aria-label="Your answer"
        placeholder="Your answer"
        autosize
        maxRows={8}
        maxLength={MAX_ANSWER}
        value={text}
        readOnly={answer.isSent}
        onChange={(event) => setText(event.target.value)}
        onKeyDown={(event) => isSending(event) && submit(event)}
      />
      <Group gap="xs">
        <Button type="submit" disabled={!text.trim()} loading={answer.isSent}>
          Answer
        </Button>
        <Button
          variant="default"
          disabled={answer.isSent}
          onClick={() => answer.send({ approve: false })}
        >
          Decline
        </Button>
      </Group>
    </Stack>
  );
}

/** The server says who may answer. It is asked once, so that a form stays while it is filled in. */
function Assigned({ run, waiting, answer }: Part & { run: string }) {
  const queryKey = ["pause", run, waiting.id];
  const standing = useQuery({ ...standingQuery(run), queryKey, staleTime: Infinity, gcTime: 0 });
  return (
    <Loaded query={standing}>
      {({ open }) => {
        const pause = open.find((each) => each.waiting.id === waiting.id);
        if (pause) return <Verdict pause={pause} answer={answer} />;
        return (
          <Text size="sm" c="dimmed">
            This no longer waits for an answer.
          </Text>
        );
      }}
    </Loaded>
  );
}
