import { Button, Group, Stack, Text, Textarea } from "@mantine/core";
import { type FormEvent, lazy, type MouseEvent, Suspense, useState } from "react";
import type { Json, Shapes } from "@/api/client";
import { Loading } from "@/ui/states";
import type { Answer } from "./useAnswer";

const InputFields = lazy(async () => ({
  default: (await import("@/forms/InputFields")).InputFields,
}));

export const MAX_ANSWER = 10_000;

type Props = { pause: Shapes["OpenPause"]; answer: Answer };

/** Approves, does a task, or turns either down with a reason. */
export function Verdict({ pause, answer }: Props) {
  const [values, setValues] = useState<Json>({});
  const [isDeclining, setDeclining] = useState(false);
  const { form, may_answer } = pause;
  const no = !may_answer ? "Withdraw" : form ? "Decline" : "Reject";
  const agree = (event: FormEvent) => {
    event.preventDefault();
    answer.send(form ? { values } : { approve: true });
  };
  if (isDeclining) return <Reason verb={no} answer={answer} onBack={() => setDeclining(false)} />;
  return (
    <Stack component="form" gap="sm" onSubmit={agree}>
      {!may_answer && <Text size="sm">Waiting for {pause.waits_for}.</Text>}
      {may_answer && form && (
        <Suspense fallback={<Loading />}>
          <InputFields schema={form} value={values} onChange={setValues} disabled={answer.isSent} />
        </Suspense>
      )}
      {pause.may_decline && (
        <Group gap="xs">
          {may_answer && (
            <Button type="submit" loading={answer.isSent} onClick={onlyAFirstClick}>
              {form ? "Complete task" : "Approve"}
            </Button>
          )}
          <Button variant="default" disabled={answer.isSent} onClick={() => setDeclining(true)}>
            {no}…
          </Button>
        </Group>
      )}
    </Stack>
  );
}

/** The second click of a double click may land on the run's next approval, which nobody has read. */
function onlyAFirstClick(event: MouseEvent) {
  if (event.detail > 1) event.preventDefault();
}

function Reason({ verb, answer, onBack }: { verb: string; answer: Answer; onBack: () => void }) {
  const [text, setText] = useState("");
  return (
    <Stack gap="xs">
      <Textarea
        label="Reason (optional)"
        autoFocus
        autosize
        maxRows={8}
        maxLength={MAX_ANSWER}
        value={text}
        readOnly={answer.isSent}
        onChange={(event) => setText(event.target.value)}
      />
      <Group gap="xs">
        <Button
          color="red"
          loading={answer.isSent}
          onClick={() => answer.send({ approve: false, text: text.trim() || undefined })}
        >
          {verb}
        </Button>
        <Button variant="default" disabled={answer.isSent} onClick={onBack}>
          Back
        </Button>
      </Group>
    </Stack>
  );
}
