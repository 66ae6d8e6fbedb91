import { Group, NativeSelect, Stack, Text, UnstyledButton } from "@mantine/core";
import { History } from "lucide-react";
import { useSearchParams } from "wouter";
import { api, got, type Shapes } from "@/api/client";
import { useListing } from "@/api/listing";
import type { Draft } from "@/build/editor/draft";
import { useInAddress } from "@/build/overview/queries";
import { StatusBadge } from "@/ui/StatusBadge";
import { Empty, Loaded, More } from "@/ui/states";
import { When } from "@/ui/When";
import { duration, labelOf } from "@/ui/words";
import { Execution } from "./running/Execution";
import { inBrief } from "./running/given";
import { RunButton } from "./running/RunButton";
import classes from "./running/Runs.module.css";

type Props = { draft: Draft };

const STATUSES = ["running", "waiting", "done", "failed", "rejected", "cancelled"] as const;
const ASKED_AGAIN_MS = 5000;

/** A workflow's runs, each drawn on its steps. */
export function Executions({ draft }: Props) {
  const [search, setSearch] = useSearchParams();
  const run = search.get("run");
  const show = (next?: string) => {
    const kept = [...search].filter(([key]) => !["run", "at", "items"].includes(key));
    setSearch(next ? [...kept, ["run", next]] : kept);
  };
  if (run) return <Execution key={run} id={run} now={draft.value} back={() => show()} />;
  return <Runs draft={draft} show={show} />;
}

function Runs({ draft, show }: Props & { show: (run: string) => void }) {
  const [wished, wish] = useInAddress("status");
  const query = { action: draft.name, status: STATUSES.find((each) => each === wished) };
  const runs = useListing(
    ["executions", query],
    (cursor) => got(api.GET("/api/runs", { params: { query: { ...query, cursor } } })),
    { refetchInterval: ASKED_AGAIN_MS },
  );
  const statuses = STATUSES.map((value) => ({ value, label: labelOf(value) }));
  const none = query.status ? (
    <Empty icon={History} title="No run has that status" />
  ) : (
    <Empty icon={History} title="No runs yet" text="Each run is drawn here, step by step." />
  );
  return (
    <Stack gap="sm" p={2}>
      <Group justify="space-between">
        <NativeSelect
          size="xs"
          aria-label="Status"
          data={[{ value: "", label: "Any status" }, ...statuses]}
          value={query.status ?? ""}
          onChange={(event) => wish(event.currentTarget.value)}
        />
        <RunButton name={draft.name} isSaved={draft.isSaved} onStarted={show} />
      </Group>
      <Loaded query={runs}>
        {(all) =>
          all.length ? (
            <ul className={classes.runs} aria-label="Runs">
              {all.map((run) => (
                <Line key={run.run} run={run} open={() => show(run.run)} />
              ))}
            </ul>
          ) : (
            none
          )
        }
      </Loaded>
      <More query={runs} />
    </Stack>
  );
}

function Line({ run, open }: { run: Shapes["Run"]; open: () => void }) {
  const { user, started_at, ended_at, tried_as, error, input } = run;
  const took = ended_at && duration((Date.parse(ended_at) - Date.parse(started_at)) / 1000);
  return (
    <li>
      <UnstyledButton className={classes.run} onClick={open}>
        <StatusBadge status={run.status} />
        <Text component="span" size="sm">
          <When at={started_at} /> · {[user, took, tried_as && "a try"].filter(Boolean).join(" · ")}
        </Text>
        <Text component="span" size="xs" c="dimmed" truncate>
          {error?.message ?? inBrief(input)}
        </Text>
      </UnstyledButton>
    </li>
  );
}
