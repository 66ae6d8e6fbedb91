import { Button, Group, Stack, Text } from "@mantine/core";
import type { Shapes } from "@/api/client";
import { CaseStatus } from "./CaseStatus";
import { Panel, SMALL } from "./Panel";
import { Trouble } from "./Trouble";
import { type Case, useOperation } from "./useCall";

type Item = Shapes["CasePlanItem"];

const LABELS = { start: "Start", skip: "Skip", occur: "It has happened", complete: "Complete" };
const STOPPED = ["rejected", "cancelled", "failed"];

/** For a case that follows a CMMN file: its items, and what can be done to them by hand. */
export function Plan({ of }: { of: Case }) {
  if (of.plan.length === 0) return null;
  return (
    <Panel title="Plan">
      {of.plan.map((item, place) => (
        <Stack key={`${item.item} ${place}`} gap={2}>
          <Group justify="space-between" gap="xs" wrap="nowrap">
            <Text size="sm" style={{ overflowWrap: "anywhere" }}>
              {item.type === "casePlanModel" ? "The whole case" : item.name}
            </Text>
            <CaseStatus status={item.state} />
          </Group>
          <Group gap={4}>
            {movesOf(item, of).map((move) => (
              <Move key={move} of={of} item={item} move={move} />
            ))}
          </Group>
        </Stack>
      ))}
    </Panel>
  );
}

function movesOf({ type, state, required, run }: Item, of: Case) {
  const hasStopped = of.work.some((each) => each.run === run && STOPPED.includes(each.status));
  const isReady = state === "enabled" || (hasStopped && ["active", "available"].includes(state));
  const fits = {
    start: isReady,
    skip: isReady && !required,
    occur: state === "available" && /listener$/i.test(type) && !run,
    complete: state === "active" && ["stage", "casePlanModel"].includes(type),
  };
  const moves = Object.keys(fits) as (keyof typeof fits)[];
  return moves.filter((move) => fits[move] && of.operations.includes(move));
}

function Move({ of, item, move }: { of: Case; item: Item; move: keyof typeof LABELS }) {
  const call = useOperation(of, move);
  return (
    <>
      <Button
        {...SMALL}
        size="compact-xs"
        variant="default"
        aria-label={`${LABELS[move]}: ${item.name}`}
        loading={call.isPending}
        onClick={() => call.send({ item: item.item })}
      >
        {LABELS[move]}
      </Button>
      <Trouble of={call} />
    </>
  );
}
