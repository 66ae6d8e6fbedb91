import { Badge, Group, Progress, Stack, Text } from "@mantine/core";
import type { Json } from "@/api/client";
import { isObject } from "@/api/json";
import { AiMark } from "@/ui/AiMark";
import { labelOf, textOf } from "@/ui/words";
import { Fields } from "./Fields";
import { isRows } from "./shapes";

const CLASSES_SHOWN = 5;
const percent = (share: unknown) => `${Math.round(Number(share) * 100)}%`;
const rounded = (value: unknown) =>
  typeof value === "number" ? value.toLocaleString(undefined, digitsFor(value)) : textOf(value);
const digitsFor = (value: number) =>
  Math.abs(value) < 1 ? { maximumSignificantDigits: 3 } : { maximumFractionDigits: 2 };

/** Whether the fields are a predictor's or an anomaly model's. */
export function isVerdict(fields: Json): boolean {
  const has = (...names: string[]) => names.every((name) => name in fields);
  return has("prediction", "factors", "notes") || has("anomaly", "score", "reason", "notes");
}

export function Verdict({ action, fields }: { action: string; fields: Json }) {
  const notes = Array.isArray(fields.notes) ? fields.notes.map(textOf) : [];
  return (
    <Stack gap="xs">
      <Group gap={6}>
        <Text size="sm" fw={600}>
          {labelOf(action)}
        </Text>
        <AiMark action={action} />
      </Group>
      {"prediction" in fields ? <Prediction {...fields} /> : <Oddness {...fields} />}
      {notes.map((note) => (
        <Text key={note} size="sm" c="dimmed">
          {note}
        </Text>
      ))}
    </Stack>
  );
}

function Prediction({ prediction, probabilities, range, factors }: Json) {
  const classes = Object.entries(isObject(probabilities) ? probabilities : {});
  const likeliest = classes.sort(([, a], [, b]) => Number(b) - Number(a)).slice(0, CLASSES_SHOWN);
  const weighed = isRows(factors) ? factors.map(({ field }) => labelOf(textOf(field))) : [];
  return (
    <>
      <Text size="xl" fw={600}>
        {classes.length > 0 ? textOf(prediction) : rounded(prediction)}
      </Text>
      {isObject(range) && (
        <Text size="sm">
          {percent(range.coverage)} of true values should lie between {rounded(range.low)} and{" "}
          {rounded(range.high)}.
        </Text>
      )}
      {likeliest.map(([name, share]) => (
        <Group key={name} gap="sm" wrap="nowrap" maw="26rem" fz="sm">
          <Text inherit w="35%" truncate title={name}>
            {name}
          </Text>
          <Progress value={Number(share) * 100} flex={1} aria-label={name} />
          <Text inherit w="2.5rem" ta="right">
            {percent(share)}
          </Text>
        </Group>
      ))}
      {weighed.length > 0 && <Fields fields={{ "Weighed most": weighed.join(", ") }} />}
    </>
  );
}

function Oddness({ anomaly, score, reason }: Json) {
  return (
    <>
      <Group gap="xs">
        <Badge size="lg" color={anomaly ? "yellow" : "green"}>
          {anomaly ? "Unusual" : "Not unusual"}
        </Badge>
        <Text size="sm" c="dimmed">
          Score {rounded(score)}
        </Text>
      </Group>
      <Text size="sm">{textOf(reason)}</Text>
    </>
  );
}
