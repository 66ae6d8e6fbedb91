import { Alert, Button, Group, Loader, Text } from "@mantine/core";
import { useQuery, useQueryClient } from "@tanstack/react-query";
import { Activity, Bell } from "lucide-react";
import { Link, Redirect } from "wouter";
import { api, got, type Shapes } from "@/api/client";
import { Outcome } from "@/runs/Outcome";
import { WaitingCard } from "@/runs/WaitingCard";
import { tracePath, usePathParts } from "@/ui/links";
import { Page } from "@/ui/Page";
import { StatusBadge } from "@/ui/StatusBadge";
import { Loaded } from "@/ui/states";
import { labelOf } from "@/ui/words";
import { Answers } from "./Answers";
import { Missing } from "./Missing";
import { hasEnded, INBOX, intervalFor, refreshInbox, standingQuery } from "./queries";
import { CancelButton, RetryButton } from "./RunButtons";
import { SourceLink } from "./SourceLink";
import { useSeen } from "./useSeen";
import { LongText } from "./Values";

type Props = { standing: Shapes["RunStanding"] };

const BACK = { href: "/inbox", label: "Inbox" };

/** Where a notification leads: for whoever began the run, and for whoever it asks. */
export default function RunPage() {
  const [, run] = usePathParts();
  return run ? <OneRun key={run} run={run} /> : <Redirect to="/inbox" replace />;
}

function OneRun({ run }: { run: string }) {
  const query = useQuery({
    ...standingQuery(run),
    refetchInterval: ({ state }) => intervalFor(state.data?.status),
  });
  const standing = query.data;
  useSeen(run, standing?.status);
  if (!standing) return <Missing what="run" back={BACK} query={query} />;
  return (
    <Page
      title={standing.action ? labelOf(standing.action) : "Notification"}
      width="narrow"
      back={BACK}
      about={
        <Group gap="xs">
          <StatusBadge status={standing.status} />
          {standing.user && `Begun by ${standing.user}`}
        </Group>
      }
      actions={<Actions standing={standing} />}
    >
      <Loaded query={query}>{() => <Story standing={standing} />}</Loaded>
    </Page>
  );
}

function Actions({ standing }: Props) {
  const { run, own, status } = standing;
  return (
    <>
      <SourceLink of={standing} />
      {own && (
        <Button
          component={Link}
          href={tracePath(run)}
          variant="default"
          leftSection={<Activity size={14} />}
        >
          Trace
        </Button>
      )}
      {own && status === "failed" && <RetryButton run={run} />}
      {own && !hasEnded(status) && <CancelButton run={run} />}
    </>
  );
}

function Story({ standing }: Props) {
  const [{ run, status, own }, queries] = [standing, useQueryClient()];
  return (
    <>
      {standing.messages.map(({ id, text }) => (
        <Alert key={id} icon={<Bell size={18} />} role="note">
          <LongText text={text} />
        </Alert>
      ))}
      <Answers answered={standing.answered} />
      {standing.open.map(({ waiting }) => (
        <WaitingCard
          key={waiting.id}
          run={run}
          waiting={waiting}
          onAnswered={() => refreshInbox(queries)}
        />
      ))}
      {status === "running" && (
        <Group gap="xs" role="status">
          <Loader size="xs" />
          <Text size="sm">It is under way. You can leave this page.</Text>
        </Group>
      )}
      {own && status !== "running" && <Result standing={standing} />}
      {!own && standing.open.length === 0 && (
        <Text size="sm" c="dimmed">
          Nothing here needs you. Only the user who began this run sees its result.
        </Text>
      )}
    </>
  );
}

function Result({ standing: { run, action, status, answered } }: Props) {
  const result = useQuery({
    queryKey: [INBOX, "result", run, status, answered.length],
    queryFn: () => got(api.GET("/api/runs/{id}", { params: { path: { id: run } } })),
  });
  return <Loaded query={result}>{(it) => <Outcome action={action ?? ""} result={it} />}</Loaded>;
}
