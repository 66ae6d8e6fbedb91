import { Button, Group, Stack, Text, Title } from "@mantine/core";
import { useQueryClient } from "@tanstack/react-query";
import { useState } from "react";
import { Link } from "wouter";
import type { Json, Shapes } from "@/api/client";
import { callOf, useStart } from "@/forms/useStart";
import { RunView } from "@/runs/RunView";
import { AiMark } from "@/ui/AiMark";
import { formPath } from "@/ui/links";
import { Failed } from "@/ui/states";
import { labelOf, textOf } from "@/ui/words";
import type { Layout } from "./queries";
import classes from "./Tables.module.css";

type Props = { layout: Layout; recordKey: Json };
type Model = Shapes["TableModel"];

const ASKING: Record<string, string> = { predictor: "Predict", anomaly: "Check" };

/** The prompts, predictors and detectors that the user can run on one record. */
export function RecordModels({ layout, recordKey }: Props) {
  if (layout.models.length === 0) return null;
  const [only, ...others] = Object.values(recordKey);
  const key = others.length > 0 ? recordKey : only;
  return (
    <Stack component="section" aria-label="Ask a model" gap="xs">
      <Title order={3}>Ask a model</Title>
      {layout.models.map((model) => (
        <OneModel key={model.name} model={model} table={layout.name} recordKey={key} />
      ))}
    </Stack>
  );
}

type OneProps = { model: Model; table: string; recordKey: unknown };

function OneModel({ model, table, recordKey }: OneProps) {
  const queries = useQueryClient();
  const [run, setRun] = useState<{ id: string; action: string; hasEnded?: boolean }>();
  const actionOf = (operation?: string) => `${model.name}.${operation}`;
  const useOperation = (action: string) =>
    useStart(callOf(action, true), (id) => setRun({ id, action }));
  const starts = { record: useOperation(actionOf("record")), save: useOperation(actionOf("save")) };
  const isBusy = starts.record.isPending || starts.save.isPending || (!!run && !run.hasEnded);

  function press(operation: keyof typeof starts) {
    if (isBusy) return;
    setRun(undefined);
    for (const start of Object.values(starts)) start.reset();
    starts[operation].mutate({ key: recordKey });
  }

  function follow({ status, receipts }: Shapes["Result"]) {
    setRun((it) => it && { ...it, hasEnded: status !== "waiting" });
    if (receipts.length > 0) queries.invalidateQueries({ queryKey: ["table", table] });
  }

  const address = new URLSearchParams({ key: textOf(recordKey) });
  return (
    <Stack role="group" aria-label={labelOf(model.name)} gap="xs" className={classes.change}>
      <div>
        <Group gap={8}>
          <Text size="sm" fw={600}>
            {labelOf(model.name)}
          </Text>
          <AiMark action={actionOf(model.operations[0])} label="Uses AI" />
        </Group>
        <Text size="sm" c="dimmed">
          {model.description}
        </Text>
      </div>
      <Group gap="xs">
        {model.operations.map((operation) =>
          model.needs_more ? (
            <Button
              key={operation}
              {...SMALL}
              component={Link}
              href={`${formPath(actionOf(operation))}?${address}`}
            >
              {verbOf(model, operation)}…
            </Button>
          ) : (
            // A button that is disabled would lose the keyboard's focus.
            <Button
              key={operation}
              {...SMALL}
              aria-disabled={isBusy}
              data-disabled={isBusy || undefined}
              onClick={() => press(operation)}
            >
              {verbOf(model, operation)}
            </Button>
          ),
        )}
      </Group>
      <Failed error={starts.record.error ?? starts.save.error} />
      {run && <RunView run={run.id} action={run.action} onResult={follow} />}
    </Stack>
  );
}

const SMALL = { size: "xs", variant: "default", maw: "100%" };

function verbOf({ kind, fills }: Model, operation: Model["operations"][number]): string {
  const asking = ASKING[kind] ?? "Ask";
  if (operation === "record") return asking;
  return `${asking} and save${fills.length > 0 ? ` to ${fills.map(labelOf).join(", ")}` : ""}`;
}
