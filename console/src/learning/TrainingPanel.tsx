import { Alert, Button, Group, NumberInput, Stack, Text } from "@mantine/core";
import { useQueryClient } from "@tanstack/react-query";
import { PackageX } from "lucide-react";
import { type FormEvent, useEffect, useEffectEvent, useState } from "react";
import { Activity } from "@/runs/Activity";
import { type Result, useStop } from "@/runs/queries";
import { useFollowing } from "@/runs/useFollowing";
import { Failed } from "@/ui/states";
import { useWithout } from "./address";
import classes from "./Learning.module.css";
import type { Training } from "./operations";
import { Warnings } from "./parts";
import { ALL_OF_LEARNING, type Learner } from "./queries";

const WHAT_HAPPENS = {
  predictor: "Training makes new candidates. The model in use stays until you activate one.",
  anomaly: "Training learns what is usual now. The new models are in use as soon as it ends.",
};

export function CannotTrain({ why }: { why?: string | null }) {
  if (!why) return null;
  return (
    <Alert color="yellow" icon={<PackageX size={18} />} title="This server cannot train models">
      {why.replaceAll("`", "")} Then restart the server. Models that are trained already still work.
    </Alert>
  );
}

type Props = { learner: Learner; training: Training; onTrained: () => void };

export function TrainingPanel({ learner, training, onTrained }: Props) {
  const { latest, start, isBusy } = training;
  const [seconds, setSeconds] = useState<string | number>(learner.seconds);
  const [without] = useWithout();

  function train(event: FormEvent) {
    event.preventDefault();
    if (!isBusy) start.mutate({ seconds: seconds === "" ? undefined : seconds, without });
  }

  return (
    <Stack component="section" aria-label="Training" gap="sm" className={classes.panel}>
      <form onSubmit={train}>
        <Group justify="space-between" gap="sm">
          <Text size="sm" flex="1 1 18rem">
            {WHAT_HAPPENS[learner.kind]}
            {without?.length ? ` It will leave out ${without.join(", ")}.` : null}
          </Text>
          <Group gap="xs" wrap="nowrap">
            <Text component="label" htmlFor="seconds" size="sm" c="dimmed">
              Seconds allowed
            </Text>
            <NumberInput
              id="seconds"
              w={80}
              min={1}
              hideControls
              value={seconds}
              onChange={setSeconds}
            />
            <Button type="submit" disabled={isBusy}>
              Train
            </Button>
          </Group>
        </Group>
      </form>
      <Failed error={start.error} title="The training did not start" />
      {latest && <Followed key={latest.run} {...latest} {...{ learner, onTrained }} />}
    </Stack>
  );
}

type FollowedProps = { run: string; isUnderWay: boolean } & Omit<Props, "training">;

function Followed({ run, isUnderWay, learner, onTrained }: FollowedProps) {
  const queries = useQueryClient();
  const { query, progress, isCutOff, refusal } = useFollowing(run);
  const stop = useStop(run);
  const result = query.data;
  const hasJustEnded = isUnderWay && result !== undefined && result.status !== "running";
  const showWhatItMade = useEffectEvent(() => {
    queries.invalidateQueries(ALL_OF_LEARNING);
    if (result?.status === "done") onTrained();
  });
  useEffect(() => {
    if (hasJustEnded) showWhatItMade();
  }, [hasJustEnded]);

  if (refusal || !result) return <Failed error={refusal ?? query.error} retry={query.refetch} />;
  if (result.status !== "running") return <Ending result={result} learner={learner} />;
  return (
    <>
      <Activity progress={progress} isCutOff={isCutOff}>
        <Button size="xs" variant="default" loading={stop.isPending} onClick={() => stop.mutate()}>
          Stop
        </Button>
      </Activity>
      <Failed error={stop.error} />
    </>
  );
}

function Ending({ result, learner }: { result: Result; learner: Learner }) {
  if (result.status === "failed") {
    return <Failed error={result.error} title="Your last training failed" />;
  }
  if (result.status === "cancelled") {
    return (
      <Text size="sm" c="dimmed" role="status">
        Your last training was stopped.
      </Text>
    );
  }
  // A predictor's warnings are kept with its candidates, and shown there.
  if (learner.kind === "predictor") return null;
  const { warnings = [] } = (result.output ?? {}) as { warnings?: string[] };
  return <Warnings title="From your last training" all={warnings} />;
}
