import { Group } from "@mantine/core";
import { counted } from "@/ui/words";
import { Confusion } from "./Confusion";
import { percent } from "./figures";
import classes from "./Learning.module.css";
import { Card, Figure } from "./parts";

type Figures = {
  rows: number;
  roc_auc: number | null;
  accuracy: number;
  confusion: { caught: number; missed: number; false_alarms: number; passed: number };
};

export type DetectorTest = Figures & { rows_trained_on: number; new_rows: Figures | null };

export function DetectorTested({ test }: { test: DetectorTest }) {
  const { rows, rows_trained_on, new_rows } = test;
  const learnt = `It learnt from ${rows_trained_on.toLocaleString()} of them.`;
  return (
    <div className={classes.cards}>
      <Card title="All rows" about={`${counted(rows, "row")} with a label. ${learnt}`}>
        <Verdicts {...test} />
      </Card>
      {new_rows && (
        <Card
          title="New rows"
          about={`${counted(new_rows.rows, "row")} that it did not learn from.`}
        >
          <Verdicts {...new_rows} />
        </Card>
      )}
    </div>
  );
}

function Verdicts({ accuracy, roc_auc, confusion }: Figures) {
  const { caught, missed, false_alarms, passed } = confusion;
  const known = [
    classOf("Odd", caught, missed, false_alarms),
    classOf("Usual", passed, false_alarms, missed),
  ];
  const counts = [
    [caught, missed],
    [false_alarms, passed],
  ];
  return (
    <>
      <Group gap="xl">
        <Figure label="Accuracy">{percent(accuracy)}</Figure>
        {roc_auc !== null && <Figure label="ROC-AUC">{roc_auc.toFixed(3)}</Figure>}
      </Group>
      <Confusion known={known} counts={counts} />
    </>
  );
}

function classOf(name: string, right: number, overlooked: number, mistaken: number) {
  const count = right + overlooked;
  const precision = right / (right + mistaken || 1);
  return { class: name, count, precision, recall: right / (count || 1) };
}
