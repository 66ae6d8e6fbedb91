import { Badge, Group, Progress, Text } from "@mantine/core";
import { Fragment, useMemo } from "react";
import type { Shapes } from "@/api/client";
import { Chart } from "@/ui/Chart";
import { counted, labelOf } from "@/ui/words";
import { Confusion } from "./Confusion";
import { ABOUT, FIGURES, type Measured, percent, rounded } from "./figures";
import classes from "./Learning.module.css";
import { Card, Figure, Part } from "./parts";
import type { Model } from "./queries";

const FIELDS_SHOWN = 8;

export function Marks({ model: { state, best } }: { model: Model }) {
  if (state === "active") return <Badge color="green">In use</Badge>;
  if (state === "previous") return <Badge color="gray">Previous</Badge>;
  return best && <Badge>Recommended</Badge>;
}

export function ModelCard({ model }: { model: Model }) {
  const { name, task, rows } = model;
  const about = `${ABOUT[name] ?? ""} Trained on ${counted(rows, "row")}.`;
  return (
    <Card title={labelOf(name)} about={about} marks={<Marks model={model} />}>
      <Measurements task={task} of={model} />
    </Card>
  );
}

export function Measurements({ task, of: measured }: { task: Model["task"]; of: Measured }) {
  const { classes: known, confusion, residuals, importance } = measured;
  return (
    <>
      <Group gap="xl">
        {FIGURES[task].map(({ label, of }) => (
          <Figure key={label} label={label}>
            {of(measured)}
          </Figure>
        ))}
      </Group>
      {known && confusion && <Confusion known={known} counts={confusion} />}
      {residuals && <Errors residuals={residuals} />}
      <Part title="What it rests on">
        <Importance all={importance ?? []} />
      </Part>
    </>
  );
}

function Errors({ residuals: { histogram, quantiles } }: { residuals: Shapes["Residuals"] }) {
  const figure = useMemo(() => {
    const ranges = histogram.map(({ low, high }) => `${rounded(low)} to ${rounded(high)}`);
    const bars = { type: "bar", y: histogram.map((it) => it.count), hoverinfo: "y+text" };
    // The outer bars stretch to the extremes, so the ticks mark only the edges between bars.
    const edges = histogram
      .slice(1)
      .map(({ low }, at) => ({ place: at + 0.5, text: rounded(low) }));
    const ticks = edges.filter((_, at) => at % 2 === 0);
    const xaxis = { tickvals: ticks.map((it) => it.place), ticktext: ticks.map((it) => it.text) };
    const yaxis = { title: { text: "Rows" } };
    return { data: [{ ...bars, hovertext: ranges }], layout: { xaxis, yaxis, bargap: 0.08 } };
  }, [histogram]);
  const [low, high] = [quantiles.p05 ?? 0, quantiles.p95 ?? 0].map(rounded);
  return (
    <Part title="Errors: the true value less the prediction">
      <Chart figure={figure} label="The number of rows by their error" height={160} />
      <Text size="xs" c="dimmed">
        Nine in ten are between {low} and {high}.
      </Text>
    </Part>
  );
}

function Importance({ all }: { all: Shapes["FieldImportance"][] }) {
  const helpful = all.filter((it) => it.importance > 0);
  const more = helpful.length - FIELDS_SHOWN;
  if (helpful.length === 0) return <Text size="sm">No field.</Text>;
  return (
    <>
      <div className={classes.importance}>
        {helpful.slice(0, FIELDS_SHOWN).map(({ field, importance }) => (
          <Fragment key={field}>
            <Text size="xs" truncate title={field}>
              {field}
            </Text>
            <Progress value={100 * importance} aria-label={`Importance of ${field}`} />
            <Text size="xs" ta="right">
              {percent(importance)}
            </Text>
          </Fragment>
        ))}
      </div>
      {more > 0 && (
        <Text size="xs" c="dimmed" mt={4}>
          And {counted(more, "field")} with less.
        </Text>
      )}
    </>
  );
}
