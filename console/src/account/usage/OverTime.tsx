import { Box, Group } from "@mantine/core";
import type { Shapes } from "@/api/client";
import { Chart } from "@/ui/Chart";
import type { Period } from "./period";

type Row = Shapes["UsageRow"];
type Props = { rows: Row[]; period: Period; withCost: boolean };

const DATES = { day: "%-d %b", month: "%b %Y" };

export function OverTime({ rows, period: { per, all }, withCost }: Props) {
  const byPeriod = new Map(rows.map((row) => [row[per], row]));
  const bars = (name: string, measure: keyof Shapes["UsageTotal"]) => {
    const y = all.map((it) => Number(byPeriod.get(it)?.[measure] ?? 0));
    return { type: "bar", name, x: all, y };
  };
  const charts = [
    {
      title: `Tokens by ${per}`,
      data: [bars("Input", "input_tokens"), bars("Output", "output_tokens")],
    },
    ...(withCost ? [{ title: `Cost by ${per}`, data: [bars("Cost", "known_cost")] }] : []),
  ];
  const xaxis = { type: "date", tickformat: DATES[per], hoverformat: DATES[per], nticks: 6 };
  const layout = {
    xaxis,
    barmode: "stack",
    hovermode: "x unified",
    legend: { traceorder: "normal" },
  };
  return (
    <Group align="flex-start">
      {charts.map(({ title, data }) => (
        <Box key={title} flex="1 1 20rem" miw={0}>
          <Chart
            figure={{ data, layout: { ...layout, title: { text: title } } }}
            label={title}
            height={220}
          />
        </Box>
      ))}
    </Group>
  );
}
