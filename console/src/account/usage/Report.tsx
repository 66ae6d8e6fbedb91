import { Paper, SimpleGrid, Stack, Tabs, Text } from "@mantine/core";
import { useQuery } from "@tanstack/react-query";
import { ChartColumn } from "lucide-react";
import { useMemo } from "react";
import { api, got, type Shapes } from "@/api/client";
import { useInAddress } from "@/learning/address";
import { RowsTable } from "@/ui/RowsTable";
import { Empty, Loaded } from "@/ui/states";
import { counted } from "@/ui/words";
import { OverTime } from "./OverTime";
import { usePeriod } from "./period";

type Grouping = "user" | "action" | "agent" | "model";

function useUsage(by: string, own: boolean) {
  const query = { by: [by], since: usePeriod().since, own };
  return useQuery({
    queryKey: ["usage", query],
    queryFn: () => got(api.GET("/api/usage", { params: { query } })),
  });
}

export function Report({ by, own = false }: { by: Grouping[]; own?: boolean }) {
  const period = usePeriod();
  const query = useUsage(period.per, own);
  const [asked, ask] = useInAddress("by");
  const text = "Tokens and cost show here once an agent or a prompt has been used.";
  return (
    <Loaded query={query}>
      {({ rows, total }) =>
        total.model_calls === 0 ? (
          <Empty icon={ChartColumn} title="No calls of a model in this period" text={text} />
        ) : (
          <Stack>
            <Totals total={total} />
            <OverTime rows={rows} period={period} withCost={Number(total.known_cost) > 0} />
            <Tabs value={by.find((it) => it === asked) ?? by[0]} onChange={ask} keepMounted={false}>
              <Tabs.List mb="sm">
                {by.map((each) => (
                  <Tabs.Tab key={each} value={each} px="sm">
                    By {each}
                  </Tabs.Tab>
                ))}
              </Tabs.List>
              {by.map((each) => (
                <Tabs.Panel key={each} value={each}>
                  <Breakdown by={each} own={own} />
                </Tabs.Panel>
              ))}
            </Tabs>
          </Stack>
        )
      }
    </Loaded>
  );
}

function Totals({ total }: { total: Shapes["UsageTotal"] }) {
  const { model_calls, input_tokens, cached_tokens, output_tokens, unpriced_calls } = total;
  const cost = Number(total.known_cost);
  const digits =
    cost > 0 && cost < 1
      ? { maximumSignificantDigits: 3 }
      : { minimumFractionDigits: 2, maximumFractionDigits: 2 };
  const tiles = [
    ["Calls of a model", model_calls.toLocaleString()],
    [
      "Input tokens",
      input_tokens.toLocaleString(),
      cached_tokens > 0 && `${cached_tokens.toLocaleString()} from a cache`,
    ],
    ["Output tokens", output_tokens.toLocaleString()],
    [
      "Cost",
      unpriced_calls === model_calls ? "Unknown" : cost.toLocaleString(undefined, digits),
      unpriced_calls > 0 && `${counted(unpriced_calls, "call")} had no price`,
    ],
  ] as const;
  return (
    <SimpleGrid cols={{ base: 2, sm: 4 }} spacing="sm">
      {tiles.map(([label, figure, note]) => (
        <Paper key={label} role="group" aria-label={label} p="sm" bd="1px solid var(--line)">
          <Text size="xs" c="dimmed">
            {label}
          </Text>
          <Text size="xl" fw={600}>
            {figure}
          </Text>
          <Text size="xs" c="dimmed">
            {note}
          </Text>
        </Paper>
      ))}
    </SimpleGrid>
  );
}

function Breakdown({ by, own }: { by: Grouping; own: boolean }) {
  const query = useUsage(by, own);
  const rows = useMemo(() => {
    const { rows = [], total } = query.data ?? {};
    return rows.map((row) => ({
      [by]: row[by] ?? "(none)",
      calls: row.model_calls,
      input_tokens: row.input_tokens,
      output_tokens: row.output_tokens,
      cost:
        row.unpriced_calls === row.model_calls ? null : Number(Number(row.known_cost).toFixed(4)),
      ...(total?.unpriced_calls ? { calls_with_no_price: row.unpriced_calls } : {}),
    }));
  }, [query.data, by]);
  return (
    <Loaded query={query}>
      {({ truncated }) => <RowsTable name={`Usage by ${by}`} {...{ rows, truncated }} />}
    </Loaded>
  );
}
