import { Button, Group, Stack } from "@mantine/core";
import { FileQuestion } from "lucide-react";
import { type SubmitEvent, useState } from "react";
import { Link } from "wouter";
import { navigate, useSearch } from "wouter/use-browser-location";
import { ApiError, api, got, type Json, type Shapes } from "@/api/client";
import { RunView } from "@/runs/RunView";
import { formPath, pathOf } from "@/ui/links";
import { Page } from "@/ui/Page";
import { Empty, Failed, Loaded } from "@/ui/states";
import { labelOf } from "@/ui/words";
import { FormSections } from "./FormSections";
import classes from "./forms.module.css";
import { type Layout, prefilled, schemaOf, titleOf, useLayout } from "./layout";
import { useFilling } from "./useFilling";
import { useStart } from "./useStart";

type Props = { name: string; run?: string };

export function FormPage({ name, run }: Props) {
  const layout = useLayout(name);
  const search = useSearch();
  const [round, setRound] = useState(0);
  const isMissing = !layout.data && layout.error instanceof ApiError && layout.error.status === 404;
  const clear = () => {
    navigate(formPath(name) + search);
    setRound(round + 1);
  };
  return (
    <Page
      title={layout.data ? titleOf(layout.data) : labelOf(name)}
      about={layout.data?.description}
      back={{ href: "/forms", label: "Forms" }}
      width="narrow"
    >
      {isMissing ? (
        <Empty icon={FileQuestion} title="There is no such form, or it is not for you">
          <Button component={Link} href="/forms" variant="default">
            See your forms
          </Button>
        </Empty>
      ) : (
        <Loaded query={layout}>
          {(it) => <Form key={`${round}${search}`} layout={it} run={run} onClear={clear} />}
        </Loaded>
      )}
    </Page>
  );
}

function Form({ layout, run, onClear }: { layout: Layout; run?: string; onClear: () => void }) {
  const { name, action, writes } = layout;
  const search = useSearch();
  // What was sent stays in the browser's history, beside the run's address, for a reload.
  const sent: Json | undefined = history.state?.values;
  const first = () => sent ?? prefilled(layout, new URLSearchParams(search));
  const filling = useFilling(schemaOf(layout), first);
  const [result, setResult] = useState<Shapes["Result"]>();
  const start = useStart(
    ({ body, header }) =>
      got(api.POST("/api/forms/{name}", { params: { path: { name }, header }, body })),
    (id, values) => navigate(pathOf("forms", name, "runs", id) + search, { state: { values } }),
  );
  const status = run && (result?.run === run ? result.status : "running");
  const isSettled = writes && (status === "done" || status === "waiting");
  const isLocked = isSettled || (writes && status === "running");
  const submit = (event: SubmitEvent) => {
    event.preventDefault();
    if (action && !isLocked && !start.isPending) start.mutate(filling.values);
  };
  const reuse = () => navigate(formPath(name) + search, { state: { values: filling.values } });
  return (
    <>
      <form onSubmit={submit}>
        <Stack>
          <FormSections layout={layout} filling={filling} disabled={isLocked} />
          <Failed error={start.error} />
          {action && !isLocked && (
            <Button type="submit" w="fit-content" loading={start.isPending}>
              {layout.submit ?? (writes ? "Send" : "Show")}
            </Button>
          )}
        </Stack>
      </form>
      {run && action && (
        <Stack
          key={run}
          className={classes.result}
          component="section"
          aria-label="Result"
          ref={bringIntoView}
          tabIndex={-1}
        >
          <RunView run={run} action={action} onResult={setResult} />
          {isSettled && (
            <Group gap="xs">
              <Button variant="default" onClick={onClear}>
                Start a new one
              </Button>
              <Button variant="subtle" onClick={reuse}>
                Copy into a new one
              </Button>
            </Group>
          )}
        </Stack>
      )}
    </>
  );
}

function bringIntoView(result: HTMLElement | null) {
  result?.focus();
}
