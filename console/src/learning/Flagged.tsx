import { Button, Group, Stack, Text } from "@mantine/core";
import { useQuery } from "@tanstack/react-query";
import { CircleCheck, RotateCw } from "lucide-react";
import { useMemo } from "react";
import { navigate } from "wouter/use-browser-location";
import { ApiError, type Json, type Shapes } from "@/api/client";
import { recordPath } from "@/tables/addresses";
import { RowsTable } from "@/ui/RowsTable";
import { Empty, Loaded } from "@/ui/states";
import { counted } from "@/ui/words";
import { NotTrained } from "./Groups";
import type { TabProps } from "./parts";
import { flaggedBy } from "./queries";

type Found = Shapes["FlaggedRows"];

export function Flagged({ learner }: TabProps) {
  return learner.stage === "untrained" ? <NotTrained /> : <FlaggedBy detector={learner.name} />;
}

export function FlaggedBy({ detector }: { detector: string }) {
  const query = useQuery(flaggedBy(detector));
  if (query.error instanceof ApiError && query.error.code === "no_model") return <NotTrained />;
  return (
    <Stack gap="sm">
      <Loaded query={query}>
        {(found) => (
          <>
            <Group justify="space-between" gap="xs">
              <Text size="sm" c="dimmed" flex="1 1 16rem">
                {summaryOf(found)}
              </Text>
              <Button
                size="xs"
                variant="default"
                leftSection={<RotateCw size={13} />}
                loading={query.isFetching}
                onClick={() => query.refetch()}
              >
                Check again
              </Button>
            </Group>
            <OddRows found={found} />
          </>
        )}
      </Loaded>
    </Stack>
  );
}

function summaryOf({ table, checked, read_all, flagged }: Found): string {
  const which = `${read_all ? "the" : "the newest"} ${counted(checked, "row")} of ${table}`;
  const rest = read_all ? "" : " There was no time for the others.";
  return `Flagged: ${flagged.toLocaleString()} of ${which} that you may see.${rest} The higher its score, the odder a row is.`;
}

function OddRows({ found }: { found: Found }) {
  const rows = useMemo(
    () =>
      found.rows.map(({ record, score, reason }) => ({
        ...record,
        [apartFrom(record, "score")]: Math.round(score * 10) / 10,
        [apartFrom(record, "reason")]: reason,
      })),
    [found],
  );
  if (rows.length === 0) return <Empty icon={CircleCheck} title="Nothing stands out" />;

  function open(row: Json) {
    const key = found.key.map((field) => [field, row[field]]);
    navigate(recordPath(found.table, Object.fromEntries(key)));
  }

  const truncated = found.flagged > rows.length;
  return <RowsTable name="Flagged rows" maxHeight="60vh" onOpen={open} {...{ rows, truncated }} />;
}

function apartFrom(record: Json, name: string): string {
  return name in record ? apartFrom(record, `detector's ${name}`) : name;
}
