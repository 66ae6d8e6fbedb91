import { Button, Group, Stack } from "@mantine/core";
import { type SubmitEvent, useState } from "react";
import { navigate, useSearch } from "wouter/use-browser-location";
import { api, got, type Json, type Shapes } from "@/api/client";
import { RunView } from "@/runs/RunView";
import { formPath, pathOf } from "@/ui/links";
import { Failed } from "@/ui/states";
import { FormSections } from "./FormSections";
import classes from "./forms.module.css";
import { type Layout, prefilled, schemaOf } from "./layout";
import { useFilling } from "./useFilling";
import { useStart } from "./useStart";

type Props = { layout: Layout; run?: string; onClear: () => void };

/** One that writes gives way to its run, unless that fails, so nothing is sent twice by mistake. */
export function Form({ layout, run, onClear }: Props) {
  const { name, action, writes } = layout;
  const search = useSearch();
  // What was sent stays in the browser's history, beside the run's address, for a reload.
  const sent: Json | undefined = history.state?.values;
  const first = () => sent ?? prefilled(layout, new URLSearchParams(search));
  const filling = useFilling(schemaOf(layout), first);
  const [result, setResult] = useState<Shapes["Result"]>();
  const [reviewed, setReviewed] = useState<string>();
  const start = useStart(
    ({ body, header }) =>
      got(api.POST("/api/forms/{name}", { params: { path: { name }, header }, body })),
    (id, values) => navigate(pathOf("forms", name, "runs", id) + search, { state: { values } }),
    writes ? `form ${name}` : undefined,
  );
  const status = run && (result?.run === run ? result.status : "running");
  const isLocked = writes && (status === "running" || status === "waiting" || status === "done");
  const isReviewed = isLocked && reviewed === run;
  const submit = (event: SubmitEvent) => {
    event.preventDefault();
    if (action && !isLocked && !start.isPending) start.mutate(filling.values);
  };
  const reuse = () => navigate(formPath(name) + search, { state: { values: filling.values } });
  const outcome = run && action && (
    <section key={run} className={classes.result} aria-label="Result" ref={focus} tabIndex={-1}>
      <RunView run={run} action={action} onResult={setResult} />
    </section>
  );
  return (
    <>
      {writes && outcome}
      {isLocked && (
        <Group gap="xs">
          <Button variant="default" onClick={onClear}>
            Start a new one
          </Button>
          {sent && (
            <Button
              variant="subtle"
              aria-expanded={isReviewed}
              onClick={() => setReviewed(isReviewed ? undefined : run)}
            >
              What you sent
            </Button>
          )}
        </Group>
      )}
      <form onSubmit={submit} hidden={isLocked && !isReviewed}>
        <Stack>
          <FormSections layout={layout} filling={filling} disabled={isLocked} />
          <Failed error={start.error} />
          {isLocked && (
            <Button variant="default" w="fit-content" onClick={reuse}>
              Copy into a new one
            </Button>
          )}
          {action && !isLocked && (
            <Button type="submit" w="fit-content" loading={start.isPending}>
              {layout.submit ?? (writes ? "Send" : "Show")}
            </Button>
          )}
        </Stack>
      </form>
      {!writes && outcome}
    </>
  );
}

function focus(result: HTMLElement | null) {
  result?.focus();
}
