import { Button, Group, Stack } from "@mantine/core";
import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { RotateCw, Square } from "lucide-react";
import { type ReactNode, useEffect, useEffectEvent } from "react";
import { useSeen } from "@/inbox/useSeen";
import { Failed, Loading } from "@/ui/states";
import { Activity } from "./Activity";
import { Outcome } from "./Outcome";
import { ModelText } from "./outcome/Words";
import { PastAnswers } from "./PastAnswers";
import { type Result, recapOf, useRetry, useStop } from "./queries";
import { useFollowing } from "./useFollowing";
import { WaitingCard } from "./WaitingCard";

type Props = {
  run: string;
  action: string;
  /** Called each time that the run ends or waits. */
  onResult?: (result: Result) => void;
  /** The result so far, where the caller has it. */
  known?: Result;
  /** False where the page has a stop button of its own, for a run under way. */
  withStop?: boolean;
  /** Offers to take a failed run up again. */
  withRetry?: boolean;
  /** What stands beneath a run that has ended. */
  footer?: (result: Result) => ReactNode;
};

/** Follows a run: what it is doing, a stop button, what it waits for, and its outcome. */
export function RunView(props: Props) {
  return <Followed key={props.run} {...props} />;
}

function Followed({ run, action, onResult, known, withStop = true, withRetry, footer }: Props) {
  const { query, progress, isCutOff, refusal } = useFollowing(run, known);
  const result = query.data;
  // An old message of a history is no news.
  useSeen(
    run,
    known && !query.isFetchedAfterMount && !progress.hasBegun ? undefined : result?.status,
  );
  const tell = useEffectEvent((settled: Result) => onResult?.(settled));
  useEffect(() => {
    if (result && result.status !== "running") tell(result);
  }, [result]);

  if (!result)
    return query.error ? <Failed error={query.error} retry={query.refetch} /> : <Loading />;
  const { status, waiting } = result;
  const hasEnded = status !== "running" && status !== "waiting";
  const { speech } = progress;
  return (
    <Stack gap="sm" miw={0}>
      <Answers result={result} />
      {speech && status !== "done" && status !== "failed" && (
        <ModelText text={speech.text} action={speech.by ?? action} />
      )}
      <Outcome action={action} result={result} />
      {status === "running" && !refusal && (
        <Activity progress={progress} isCutOff={isCutOff}>
          {withStop && <Stop run={run} result={result} />}
        </Activity>
      )}
      {waiting && (
        <WaitingCard key={waiting.id} run={run} waiting={waiting} onAnswered={query.refetch} />
      )}
      {(waiting?.type === "time" || waiting?.type === "event") && (
        <Group gap="xs">
          <Stop run={run} result={result} />
        </Group>
      )}
      {!hasEnded && <Failed error={refusal ?? query.error} />}
      {withRetry && status === "failed" && <Retry run={run} />}
      {hasEnded && footer?.(result)}
    </Stack>
  );
}

function Answers({ result }: { result: Result }) {
  const recap = useQuery({ ...recapOf(result), placeholderData: keepPreviousData });
  return <PastAnswers answers={recap.data?.answers ?? []} />;
}

function Stop({ run, result }: { run: string; result: Result }) {
  const stop = useStop(run);
  if (useQuery(recapOf(result)).data?.own === false) return null;
  return (
    <>
      <Failed error={stop.error} />
      <Button
        size="xs"
        variant="default"
        leftSection={<Square size={11} fill="currentColor" />}
        loading={stop.isPending}
        onClick={() => stop.mutate()}
      >
        Stop
      </Button>
    </>
  );
}

function Retry({ run }: { run: string }) {
  const retry = useRetry(run);
  return (
    <Group gap="xs">
      <Button
        size="xs"
        variant="default"
        leftSection={<RotateCw size={13} />}
        loading={retry.isPending}
        onClick={() => retry.mutate()}
      >
        Try again
      </Button>
      <Failed error={retry.error} />
    </Group>
  );
}
