import { Button, Group, Paper, Title } from "@mantine/core";
import { useQuery } from "@tanstack/react-query";
import { Activity } from "lucide-react";
import { useRef } from "react";
import { Link } from "wouter";
import { api, got, type Shapes } from "@/api/client";
import { useMe } from "@/api/me";
import { FeedbackList } from "@/chat/FeedbackList";
import { Missing } from "@/inbox/Missing";
import { INBOX, intervalFor, standingQuery } from "@/inbox/queries";
import { RetryButton } from "@/inbox/RunButtons";
import { SourceLink } from "@/inbox/SourceLink";
import { useFilters } from "@/inbox/useFilters";
import { runPath } from "@/ui/links";
import { Page } from "@/ui/Page";
import { StatusBadge } from "@/ui/StatusBadge";
import { Empty, Failed } from "@/ui/states";
import { counted } from "@/ui/words";
import { KeepButtons } from "./KeepButtons";
import { Particulars, TryBadge } from "./RunList";
import { useReadsTraces } from "./rights";
import { StepTree } from "./StepTree";
import { StepView } from "./StepView";
import { everyStep, mostTelling, tokensInWords } from "./steps";
import classes from "./Tree.module.css";

type Props = { trace: Shapes["Trace"] };

export function TracePage({ run }: { run: string }) {
  const query = useQuery({
    queryKey: [INBOX, "trace", run],
    queryFn: () => got(api.GET("/api/runs/{id}/trace", { params: { path: { id: run } } })),
    refetchInterval: ({ state }) => intervalFor(state.data?.status),
  });
  const back = { href: "/traces", label: useReadsTraces() ? "Traces" : "Your runs" };
  const trace = query.data;
  if (!trace) return <Missing what="trace" back={back} query={query} />;
  return (
    <Page
      title={trace.action}
      back={back}
      about={<About trace={trace} />}
      actions={
        <>
          <KeepButtons trace={trace} />
          <Actions trace={trace} />
        </>
      }
    >
      <Failed error={query.error} retry={query.refetch} />
      <FeedbackList run={run} />
      <Steps trace={trace} />
    </Page>
  );
}

function About({ trace }: Props) {
  const calls = trace.usage.model_calls;
  return (
    <Group gap="2px 8px">
      <StatusBadge status={trace.status} />
      <TryBadge run={trace} />
      <span>
        <Particulars run={trace} />
        {calls > 0 && ` · ${counted(calls, "model call")} · ${tokensInWords(trace.usage)}`}
      </span>
    </Group>
  );
}

/** A reader of traces may not act on another's run. Admin may. */
function Actions({ trace: { run, user, status } }: Props) {
  const mayOwn = [user, "admin"].includes(useMe().user);
  const standing = useQuery({ ...standingQuery(run), enabled: mayOwn }).data;
  if (!standing?.own) return null;
  return (
    <>
      <SourceLink of={standing} />
      <Button component={Link} href={runPath(run)} variant="default">
        {status === "waiting" ? "What it waits for" : "Result"}
      </Button>
      {status === "failed" && <RetryButton run={run} />}
    </>
  );
}

function Steps({ trace }: Props) {
  const [filters, detail] = [useFilters(), useRef<HTMLDivElement>(null)];
  const asked = everyStep(trace.steps).find(({ path }) => path === filters.get("step"));
  const step = asked ?? mostTelling(trace.steps);
  const failure = <Failed error={trace.error} title={trace.error?.code} />;
  if (!step) return trace.error ? failure : <Empty icon={Activity} title="No step has begun yet" />;
  // On a phone the step stands beneath the tree, out of sight.
  const reveal = () => {
    if ((detail.current?.getBoundingClientRect().top ?? 0) > innerHeight * 0.7)
      detail.current?.scrollIntoView();
  };
  return (
    <>
      {trace.error && trace.error.code !== step.error?.code && failure}
      <div className={classes.sides}>
        <StepTree
          steps={trace.steps}
          selected={step.path}
          onSelect={(path) => filters.set({ step: path })}
          onOpen={reveal}
        />
        <Paper ref={detail} withBorder p="md" component="section" aria-label="Step">
          <Title order={2} mb={4} style={{ overflowWrap: "anywhere" }}>
            {step.name}
          </Title>
          <StepView step={step} />
        </Paper>
      </div>
    </>
  );
}
