import { Group, Select, Stack, Text } from "@mantine/core";
import { useQuery } from "@tanstack/react-query";
import { BrainCircuit } from "lucide-react";
import { useMemo, useState } from "react";
import type { Json, Shapes } from "@/api/client";
import { SearchBox } from "@/build/overview/parts";
import { RowsTable } from "@/ui/RowsTable";
import { Empty, Loaded } from "@/ui/states";
import { When } from "@/ui/When";
import { counted, textOf } from "@/ui/words";
import { useInAddress } from "./address";
import { percent, STALE } from "./figures";
import type { Training } from "./operations";
import { Confirm, type TabProps, Warnings } from "./parts";
import { groupsOf } from "./queries";

type GroupModel = Shapes["GroupModel"];

const STATES: Record<GroupModel["state"], string> = {
  ready: "Has its own model",
  pooled: "Too small: uses the shared model",
  untrained: "Not reached in time: uses the shared model",
  stale: "Trained before a change",
};

export function NotTrained() {
  const text = "Once it has learnt what is usual, it can point out the records that are not.";
  return <Empty icon={BrainCircuit} title="Not trained yet" text={text} />;
}

export function Groups({ learner, training }: TabProps) {
  const query = useQuery(groupsOf(learner.name));
  return (
    <Stack gap="sm">
      <Loaded query={query}>
        {({ pooled, labelled, groups, group_by }) =>
          pooled ? (
            <>
              <Text size="sm" c="dimmed">
                {group_by ? "The shared model" : "Its model"} was trained on{" "}
                {counted(pooled.rows, "row")} by {pooled.trained_by},{" "}
                <When at={pooled.trained_at} />.
                {group_by && ` It judges any ${group_by} that has no model of its own.`}
                {labelled?.accuracy &&
                  ` Another learnt from ${counted(labelled.rows, "labelled row")}, with an accuracy of ${percent(labelled.accuracy)}.`}
                {labelled?.quality && ` Those rows are rated ${labelled.quality} as training data.`}
              </Text>
              <Warnings all={pooled.state === "stale" ? [STALE] : []} />
              {group_by && <ByGroup by={group_by} {...{ groups, training }} />}
            </>
          ) : (
            <NotTrained />
          )
        }
      </Loaded>
    </Stack>
  );
}

type ByGroupProps = { by: string; groups: GroupModel[]; training?: Training };

function ByGroup({ by, groups, training }: ByGroupProps) {
  const [search, setSearch] = useInAddress("search");
  const [state, setState] = useInAddress("state");
  const [opened, open] = useState<Json>();
  const rows = useMemo(() => {
    const words = (search ?? "").trim().toLowerCase();
    return groups
      .filter(
        (it) => (!state || it.state === state) && textOf(it.group).toLowerCase().includes(words),
      )
      .toSorted((a, b) => b.rows - a.rows)
      .map((it) => ({
        group: it.group,
        rows: it.rows,
        state: STATES[it.state],
        "trained (UTC)": it.trained_at.slice(0, 16),
      }));
  }, [groups, search, state]);
  const states = Object.entries(STATES).map(([value, words]) => {
    const count = groups.filter((it) => it.state === value).length;
    return { value, label: `${words} (${count.toLocaleString()})` };
  });
  return (
    <>
      <Group gap="xs">
        <SearchBox
          label={`Find a ${by}`}
          value={search ?? ""}
          onChange={(it) => setSearch(it || null)}
        />
        <Select
          aria-label="State"
          flex="1 1 14rem"
          allowDeselect={false}
          data={[
            { value: "all", label: `All groups (${groups.length.toLocaleString()})` },
            ...states,
          ]}
          value={state ?? "all"}
          onChange={(it) => setState(it === "all" ? null : it)}
        />
      </Group>
      <RowsTable name="Models by group" rows={rows} maxHeight="60vh" onOpen={training && open} />
      {opened && training && (
        <Confirm
          title={`Train ${by} ${textOf(opened.group)} again?`}
          verb="Train this group"
          isPending={training.isBusy}
          error={training.start.error}
          onConfirm={() =>
            training.start.mutate({ group: opened.group }, { onSuccess: () => open(undefined) })
          }
          onClose={() => open(undefined)}
        >
          It learns from the rows that this group has now. The other groups keep their models.
        </Confirm>
      )}
    </>
  );
}
