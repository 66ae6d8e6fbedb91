import { Button, Group, Stack, Text, TextInput } from "@mantine/core";
import { BrainCircuit } from "lucide-react";
import { type FormEvent, useState } from "react";
import { Empty, Failed } from "@/ui/states";
import { type DetectorTest, DetectorTested } from "./DetectorTested";
import { STALE } from "./figures";
import { useOperation } from "./operations";
import { type PredictorTest, PredictorTested } from "./PredictorTested";
import { type TabProps, Warnings } from "./parts";

type Test = { stale: boolean; read_all: boolean };

const WHAT_HAPPENS = {
  predictor: "It compares the predictions of the model in use with today's rows.",
  anomaly: "It compares the detector's verdicts with a field that says which rows are odd.",
};
const SOME = "The table is large, so only its newest rows were tested.";

/** Tests the model in use on the rows as they are now. */
export function Evaluation({ learner: { name, kind, stage } }: TabProps) {
  const [where, setWhere] = useState("");
  const [label, setLabel] = useState("");
  const call = useOperation(`${name}.evaluate`);
  const test = call.data?.status === "done" ? (call.data.output as Test) : undefined;
  if (stage === "untrained") {
    return <Empty icon={BrainCircuit} title="No model to test yet" text="Train one first." />;
  }

  function evaluate(event: FormEvent) {
    event.preventDefault();
    const given = { where: where.trim() || undefined, label: label.trim() || undefined };
    if (!call.isPending) call.mutate(given);
  }

  return (
    <Stack>
      <Text size="sm" c="dimmed">
        {WHAT_HAPPENS[kind]} Nothing is changed.
      </Text>
      <form onSubmit={evaluate}>
        <Group align="flex-end" gap="xs">
          {kind === "anomaly" && (
            <TextInput
              label="Label field"
              description="Needed unless the definition has one."
              flex="1 1 14rem"
              value={label}
              onChange={({ target }) => setLabel(target.value)}
            />
          )}
          <TextInput
            label="Only rows where"
            description="A SQL condition. It may stay empty."
            flex="2 1 14rem"
            value={where}
            onChange={({ target }) => setWhere(target.value)}
          />
          <Button type="submit" loading={call.isPending}>
            Evaluate
          </Button>
        </Group>
      </form>
      <Failed error={call.error ?? call.data?.error} />
      {test && (
        <>
          <Warnings all={[...(test.stale ? [STALE] : []), ...(test.read_all ? [] : [SOME])]} />
          {kind === "predictor" ? (
            <PredictorTested test={test as Test & PredictorTest} />
          ) : (
            <DetectorTested test={test as Test & DetectorTest} />
          )}
        </>
      )}
    </Stack>
  );
}
