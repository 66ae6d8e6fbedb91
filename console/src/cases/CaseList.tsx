import { Button, Group, NativeSelect, SegmentedControl, Text } from "@mantine/core";
import { Briefcase, Plus } from "lucide-react";
import { useState } from "react";
import { Link } from "wouter";
import { useActions } from "@/api/actions";
import { api, got, type Shapes } from "@/api/client";
import { useListing } from "@/api/listing";
import classes from "@/inbox/List.module.css";
import { INBOX, REFRESH_MS } from "@/inbox/queries";
import { useFilters } from "@/inbox/useFilters";
import { gistOf } from "@/inbox/Values";
import { casePath } from "@/ui/links";
import { Page } from "@/ui/Page";
import { Empty, Loaded, More } from "@/ui/states";
import { When } from "@/ui/When";
import { labelOf } from "@/ui/words";
import { CaseStatus } from "./CaseStatus";
import { NewCase } from "./NewCase";

const STATUSES = ["open", "closed", "all"] as const;

export function CaseList() {
  const [filters, [isOpening, setOpening]] = [useFilters(), useState(false)];
  const ofCases = (useActions().data ?? []).filter(
    ({ kind }) => kind === "case" || kind === "cmmn",
  );
  const openers = ofCases.filter(({ name }) => !name.includes("."));
  const kinds = ofCases.flatMap(({ name }) => name.match(/^(.+)\.list$/)?.[1] ?? []);
  const shown = STATUSES.find((each) => each === filters.get("status")) ?? "open";
  const query = { kind: filters.get("kind"), status: shown === "all" ? undefined : shown };
  const cases = useListing(
    [INBOX, "cases", query],
    (cursor) => got(api.GET("/api/cases", { params: { query: { ...query, cursor } } })),
    { refetchInterval: REFRESH_MS },
  );
  const opening = openers.length > 0 && (
    <Button leftSection={<Plus size={16} />} onClick={() => setOpening(true)}>
      New case
    </Button>
  );
  return (
    <Page title="Cases" width="narrow" actions={opening}>
      <Group gap="xs">
        <SegmentedControl
          aria-label="Status"
          data={STATUSES.map((value) => ({ value, label: labelOf(value) }))}
          value={shown}
          onChange={(status) => filters.set({ status: status === "open" ? null : status })}
        />
        {(kinds.length > 1 || query.kind) && (
          <NativeSelect
            aria-label="Kind of case"
            data={["", ...kinds].map((value) => ({ value, label: labelOf(value) || "All kinds" }))}
            value={query.kind ?? ""}
            onChange={({ target }) => filters.set({ kind: target.value })}
          />
        )}
      </Group>
      <Loaded query={cases}>
        {(items) =>
          items.length === 0 ? (
            <Empty
              icon={Briefcase}
              title={shown === "all" ? "No cases" : `No ${shown} cases`}
              text="A case keeps the documents, tasks and chat of a matter that takes days or weeks."
            />
          ) : (
            <ul className={classes.list} aria-label="Cases">
              {items.map((item) => (
                <Row key={item.case} item={item} />
              ))}
            </ul>
          )
        }
      </Loaded>
      <More query={cases} />
      <NewCase openers={openers} opened={isOpening} onClose={() => setOpening(false)} />
    </Page>
  );
}

function Row({ item }: { item: Shapes["ListedCase"] }) {
  return (
    <li className={classes.row}>
      <Link href={casePath(item.case)} className={classes.main}>
        <Text size="sm" fw={600}>
          {labelOf(item.kind)}
        </Text>
        <Text size="sm" lineClamp={2}>
          {gistOf(item.variables)}
        </Text>
        <Text size="xs" c="dimmed">
          Opened by {item.opened_by} · <When at={item.opened_at} />
        </Text>
      </Link>
      <CaseStatus status={item.status} />
    </li>
  );
}
