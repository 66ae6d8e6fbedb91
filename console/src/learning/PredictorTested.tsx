import { Text } from "@mantine/core";
import { counted } from "@/ui/words";
import type { Measured } from "./figures";
import classes from "./Learning.module.css";
import { Measurements } from "./ModelCard";
import { Card } from "./parts";

export type PredictorTest = {
  model: string;
  at_training: Measured;
  new_rows: Measured | null;
  all_rows: Measured;
};

export function PredictorTested({ test }: { test: PredictorTest }) {
  const { model, at_training, new_rows, all_rows } = test;
  const task = "accuracy" in all_rows ? "classification" : "regression";
  return (
    <div className={classes.cards}>
      <Card title="At training" about={`The ${model} model, on rows that were kept from it.`}>
        <Measurements task={task} of={at_training} />
      </Card>
      <Card
        title="New rows"
        about={`${counted(new_rows?.rows ?? 0, "row")} that it did not learn from.`}
      >
        {new_rows ? (
          <Measurements task={task} of={new_rows} />
        ) : (
          <Text size="sm">Come back when more outcomes are known.</Text>
        )}
      </Card>
      <Card
        title="All rows"
        about={`${counted(all_rows.rows, "row")}. Those that it learnt from flatter it.`}
      >
        <Measurements task={task} of={all_rows} />
      </Card>
    </div>
  );
}
