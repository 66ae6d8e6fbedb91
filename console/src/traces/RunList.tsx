import { Badge, Button, Stack, Text } from "@mantine/core";
import { useDebouncedValue } from "@mantine/hooks";
import { Activity } from "lucide-react";
import { Link } from "wouter";
import { api, got, type Json, type Shapes } from "@/api/client";
import { useListing } from "@/api/listing";
import classes from "@/inbox/List.module.css";
import { REFRESH_MS } from "@/inbox/queries";
import { useFilters } from "@/inbox/useFilters";
import { gistOf } from "@/inbox/Values";
import { tracePath } from "@/ui/links";
import { StatusBadge } from "@/ui/StatusBadge";
import { Empty, Loaded, More } from "@/ui/states";
import { When } from "@/ui/When";
import { duration } from "@/ui/words";
import { NO_FILTERS, RunFilters, useRunFilters } from "./RunFilters";

type Run = Shapes["Run"];

export function RunList() {
  const [asked] = useDebouncedValue(JSON.stringify(useRunFilters()), 200);
  const filters = useFilters();
  const runs = useListing(
    ["traces", asked],
    (cursor) => got(api.GET("/api/runs", { params: { query: { ...JSON.parse(asked), cursor } } })),
    { refetchInterval: REFRESH_MS },
  );
  return (
    <Stack gap="sm">
      <RunFilters runs={runs.data ?? []} />
      <Loaded query={runs}>
        {(items) =>
          items.length > 0 ? (
            <ul className={classes.list} aria-label="Runs">
              {items.map((run) => (
                <Row key={run.run} run={run} />
              ))}
            </ul>
          ) : asked === "{}" ? (
            <Empty
              icon={Activity}
              title="No runs yet"
              text="Each message and each action that runs leaves a trace here."
            />
          ) : (
            <Empty icon={Activity} title="No run matches" text="A name must be written in full.">
              <Button variant="default" onClick={() => filters.set(NO_FILTERS)}>
                Clear the filters
              </Button>
            </Empty>
          )
        }
      </Loaded>
      <More query={runs} />
    </Stack>
  );
}

function Row({ run }: { run: Run }) {
  const { message } = (run.input ?? {}) as Json;
  const gist = typeof message === "string" ? message.slice(0, 200) : gistOf(run.input);
  return (
    <li className={classes.row}>
      <Link href={tracePath(run.run)} className={classes.main}>
        <Text size="sm" truncate>
          <Text span inherit fw={600} mr={8}>
            {run.action}
          </Text>
          {gist}
        </Text>
        <Text size="xs" c="dimmed">
          <Particulars run={run} />
          {run.error && run.status === "failed" && ` · ${run.error.code}`}
        </Text>
      </Link>
      <TryBadge run={run} />
      <StatusBadge status={run.status} />
    </li>
  );
}

export function Particulars({ run: { user, started_at, ended_at } }: { run: Run }) {
  return (
    <span>
      {user} · <When at={started_at} />
      {ended_at && ` · ${duration((Date.parse(ended_at) - Date.parse(started_at)) / 1000)}`}
    </span>
  );
}

export function TryBadge({ run: { tried_as, user } }: { run: Run }) {
  if (!tried_as) return null;
  return (
    <Badge color="gray" flex="none">
      {tried_as === user ? "Try" : `Try, as ${tried_as}`}
    </Badge>
  );
}
