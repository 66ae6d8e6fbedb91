import { Badge, Group, Stack, Table, Text, Title, VisuallyHidden } from "@mantine/core";
import { useQuery } from "@tanstack/react-query";
import { BrainCircuit } from "lucide-react";
import type { ReactNode } from "react";
import { Empty, Loaded } from "@/ui/states";
import { When } from "@/ui/When";
import { labelOf } from "@/ui/words";
import { Activate, Discard, GoBack } from "./Choosing";
import { FIGURES, HOW_TO_READ, inOrder, STALE } from "./figures";
import classes from "./Learning.module.css";
import { Marks, ModelCard } from "./ModelCard";
import { type TabProps, Warnings } from "./parts";
import { type Learner, type Model, modelsOf } from "./queries";

const RATINGS = { good: "green", fair: "yellow", poor: "red" };

export function Models({ learner }: TabProps) {
  const query = useQuery(modelsOf(learner.name));
  return (
    <Stack gap="xl">
      <Loaded query={query}>{(models) => <Shelf learner={learner} models={models} />}</Loaded>
    </Stack>
  );
}

function Shelf({ learner, models }: { learner: Learner; models: Model[] }) {
  const candidates = inOrder(models.filter((it) => it.state === "candidate"));
  const active = models.find((it) => it.state === "active");
  const previous = models.find((it) => it.state === "previous");
  const [first] = candidates;
  if (models.length === 0) {
    const text = "A training makes several candidates, which you can compare here.";
    return <Empty icon={BrainCircuit} title="No model yet" text={text} />;
  }
  return (
    <>
      {first && (
        <Section title="Candidates" of={first} action={<Discard learner={learner} />}>
          <Comparison learner={learner} candidates={candidates} active={active} task={first.task} />
          <div className={classes.cards}>
            {candidates.map((model) => (
              <ModelCard key={model.name} model={model} />
            ))}
          </div>
        </Section>
      )}
      {active && (
        <Section
          title="In use"
          of={active}
          action={previous && <GoBack {...{ learner, previous }} />}
        >
          <div className={classes.cards}>
            <ModelCard model={active} />
            {previous && <ModelCard model={previous} />}
          </div>
        </Section>
      )}
    </>
  );
}

type SectionProps = { title: string; of: Model; action: ReactNode; children: ReactNode };

function Section({ title, of: model, action, children }: SectionProps) {
  const { rating, reasons } = model.quality;
  const warnings = model.warnings.filter((it) => !reasons.includes(it));
  return (
    <Stack component="section" aria-label={title} gap="sm">
      <Group justify="space-between" gap="xs">
        <div>
          <Title order={2}>{title}</Title>
          <Text size="sm" c="dimmed">
            Trained by {model.trained_by}, <When at={model.trained_at} />
          </Text>
        </div>
        {action}
      </Group>
      <Text size="sm" component="div">
        <Badge color={RATINGS[rating]} mr={8}>
          {labelOf(rating)} data
        </Badge>
        {reasons.join(" ")}
      </Text>
      <Warnings all={model.stale ? [STALE, ...warnings] : warnings} />
      {children}
    </Stack>
  );
}

type ComparisonProps = {
  learner: Learner;
  candidates: Model[];
  active?: Model;
  task: Model["task"];
};

function Comparison({ learner, candidates, active, task }: ComparisonProps) {
  const compared = active?.task === task ? [...candidates, active] : candidates;
  return (
    <div>
      <div className={classes.comparison}>
        <Table aria-label="The models compared" tabularNums>
          <Table.Thead>
            <Table.Tr>
              <Table.Th>Model</Table.Th>
              {FIGURES[task].map(({ label }) => (
                <Table.Th key={label} ta="right">
                  {label}
                </Table.Th>
              ))}
              <Table.Th>
                <VisuallyHidden>Choose</VisuallyHidden>
              </Table.Th>
            </Table.Tr>
          </Table.Thead>
          <Table.Tbody>
            {compared.map((model) => (
              <Table.Tr key={`${model.state} ${model.name}`} h={45}>
                <Table.Th scope="row" fw={500}>
                  <Group gap="2px 8px">
                    {labelOf(model.name)} <Marks model={model} />
                  </Group>
                </Table.Th>
                {FIGURES[task].map(({ label, of }) => (
                  <Table.Td key={label} ta="right">
                    {of(model)}
                  </Table.Td>
                ))}
                <Table.Td ta="right">
                  {model !== active && <Activate learner={learner} candidate={model} />}
                </Table.Td>
              </Table.Tr>
            ))}
          </Table.Tbody>
        </Table>
      </div>
      <Text size="xs" c="dimmed" mt={6}>
        Measured on rows that each model had not seen. {HOW_TO_READ[task]}
      </Text>
    </div>
  );
}
