import { Button, Group, Stack, Text, UnstyledButton } from "@mantine/core";
import { Play } from "lucide-react";
import { type FormEvent, useState } from "react";
import type { Json, Shapes } from "@/api/client";
import { InputFields } from "@/forms/InputFields";
import { Failed } from "@/ui/states";
import { type TryOf, useTry } from "./queries";
import classes from "./Trying.module.css";
import { TryResult } from "./TryResult";

const MOST_EXAMPLES = 3;

export function TryAction({ of, action }: { of: TryOf; action: Shapes["ActionToTry"] }) {
  const [typed, setTyped] = useState<Json>({});
  const attempt = useTry(of);
  const isAPrompt = action.name === `${of.name}.try`;
  // The editor takes the place of a prompt's `override`.
  const fields = Object.entries((action.input.properties ?? {}) as Json).filter(
    ([name]) => !(isAPrompt && name === "override"),
  );
  const properties = Object.fromEntries(fields);
  const input = Object.fromEntries(Object.entries(typed).filter(([name]) => name in properties));
  const examples = fields.length > 0 ? action.examples.slice(0, MOST_EXAMPLES) : [];

  function submit(event: FormEvent) {
    event.preventDefault();
    if (!attempt.isPending) attempt.mutate({ action: action.name, input });
  }

  return (
    <>
      <Stack component="form" gap="sm" onSubmit={submit}>
        {examples.length > 0 && (
          <Group gap={6} role="group" aria-label="Fill in an example">
            {examples.map(({ ask, input }) => (
              <UnstyledButton key={ask} className={classes.example} onClick={() => setTyped(input)}>
                {ask}
              </UnstyledButton>
            ))}
          </Group>
        )}
        <InputFields
          schema={{ ...action.input, properties }}
          value={input}
          onChange={setTyped}
          action={action.is_saved ? action.name : undefined}
        />
        <Group gap="sm" wrap="nowrap">
          <Button
            type="submit"
            flex="none"
            leftSection={<Play size={14} />}
            loading={attempt.isPending}
          >
            {action.kind === "search" ? "Search" : "Run"}
          </Button>
          {action.writes && (
            <Text size="xs" c="dimmed">
              It stops to ask you before each change. What you approve is real.
            </Text>
          )}
        </Group>
        <Failed error={attempt.error} />
      </Stack>
      {attempt.data && (
        <TryResult key={attempt.data.run} {...attempt.data} now={of} isAPrompt={isAPrompt} />
      )}
    </>
  );
}
