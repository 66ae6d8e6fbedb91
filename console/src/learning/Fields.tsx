import { Badge, Checkbox, Stack, Text } from "@mantine/core";
import { useQuery } from "@tanstack/react-query";
import type { Shapes } from "@/api/client";
import { Loaded } from "@/ui/states";
import { counted, labelOf } from "@/ui/words";
import { useWithout } from "./address";
import { percent } from "./figures";
import classes from "./Learning.module.css";
import type { TabProps } from "./parts";
import { fieldsOf } from "./queries";

type Analysis = Shapes["FieldAnalysis"];
type Field = Shapes["AnalysedField"];

const PREDICTED = { classification: "a class", regression: "a number" };

export function Fields({ learner, training }: TabProps) {
  const query = useQuery(fieldsOf(learner.name));
  return (
    <Stack gap="sm">
      <Loaded query={query}>
        {(analysis) => <Analysed analysis={analysis} canChoose={Boolean(training)} />}
      </Loaded>
    </Stack>
  );
}

function Analysed({ analysis, canChoose }: { analysis: Analysis; canChoose: boolean }) {
  const { table, target, task, rows, read_all, fields } = analysis;
  const [without = analysis.without, setWithout] = useWithout();
  const isOffered = ({ field, used }: Field) => used || analysis.without.includes(field);
  const toggle = (field: string) =>
    setWithout(
      without.includes(field) ? without.filter((it) => it !== field) : [...without, field],
    );
  return (
    <>
      <Text size="sm" c="dimmed">
        It predicts {target}, which is {PREDICTED[task]}. These are the fields of {table}, in{" "}
        {read_all ? "" : "its newest "}
        {counted(rows, "row")}.
        {canChoose && " Untick any field that is not yet known when a prediction is needed."}
      </Text>
      <ul className={classes.fields} aria-label="Fields">
        {fields.map((each) => (
          <li key={each.field}>
            <Checkbox
              label={each.field}
              checked={isOffered(each) && !without.includes(each.field)}
              disabled={!canChoose || !isOffered(each)}
              onChange={() => toggle(each.field)}
              styles={{ label: { color: "inherit", fontWeight: 500 } }}
            />
            <Text size="sm" c="dimmed">
              {factsOf(each)}
            </Text>
            {each.field === target ? <Badge>To predict</Badge> : <Remark {...each} />}
          </li>
        ))}
      </ul>
    </>
  );
}

function Remark({ used, warning }: Field) {
  if (!warning) return null;
  return (
    <Text size="sm" c={used ? "var(--mantine-color-yellow-text)" : "dimmed"}>
      {warning}
    </Text>
  );
}

function factsOf({ type, distinct, empty }: Field): string {
  const facts = [
    labelOf(type),
    distinct && counted(distinct, "value"),
    empty && `${percent(empty)} empty`,
  ];
  return facts.filter(Boolean).join(" · ");
}
