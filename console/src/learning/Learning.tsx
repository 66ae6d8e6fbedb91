import { Badge, Button, SimpleGrid, Stack, Text, Title } from "@mantine/core";
import { useQuery } from "@tanstack/react-query";
import { BrainCircuit } from "lucide-react";
import { Link } from "wouter";
import { useMay } from "@/api/me";
import { New } from "@/build/overview/parts";
import { usePathParts } from "@/ui/links";
import { Page } from "@/ui/Page";
import { Empty, Loaded } from "@/ui/states";
import { LearnerPage } from "./LearnerPage";
import classes from "./Learning.module.css";
import { type Learner, learnerPath, learners } from "./queries";
import { CannotTrain } from "./TrainingPanel";

const KINDS = { predictor: "Predictors", anomaly: "Anomaly detectors" };
const STAGES = {
  untrained: <Badge color="gray">Not trained</Badge>,
  choosing: <Badge color="yellow">Candidates to choose from</Badge>,
  in_use: <Badge color="green">In use</Badge>,
};

export default function Learning() {
  const [, name] = usePathParts();
  const query = useQuery(learners);
  const isBuilder = useMay("edit_definitions");
  const chosen = query.data?.items.find((it) => it.name === name);
  if (chosen) {
    return <LearnerPage key={name} learner={chosen} cannotTrain={query.data?.cannot_train} />;
  }
  return (
    <Page
      title="Learning"
      about="Models that learn from your tables, to predict a field or to spot odd records."
      actions={
        isBuilder && (
          <>
            <New kind="anomaly" label="detector" />
            <New kind="predictor" />
          </>
        )
      }
    >
      <Loaded query={query}>
        {({ items, cannot_train }) =>
          name ? (
            <Empty icon={BrainCircuit} title="There is no such model, or it is not yours to train">
              <Button component={Link} href="/learning" variant="default">
                See all
              </Button>
            </Empty>
          ) : (
            <>
              <CannotTrain why={cannot_train} />
              <Learners all={items} isBuilder={isBuilder} />
            </>
          )
        }
      </Loaded>
    </Page>
  );
}

function Learners({ all, isBuilder }: { all: Learner[]; isBuilder: boolean }) {
  if (all.length === 0) {
    const text = isBuilder
      ? "A predictor learns one field of a table from the others. An anomaly detector learns what its records usually look like."
      : "Your roles do not let you train or inspect a model.";
    return <Empty icon={BrainCircuit} title="Nothing to train yet" text={text} />;
  }
  return Object.entries(KINDS).map(([kind, heading]) => {
    const ofKind = all.filter((it) => it.kind === kind);
    if (ofKind.length === 0) return null;
    return (
      <Stack key={kind} gap="xs">
        <Title order={2}>{heading}</Title>
        <SimpleGrid cols={{ base: 1, sm: 2, lg: 3 }}>
          {ofKind.map(({ name, description, stage }) => (
            <Link key={name} href={learnerPath(name)} className={classes.tile}>
              <Text fw={600}>{name}</Text>
              <Text size="sm" c="dimmed" flex={1}>
                {description}
              </Text>
              {stage && STAGES[stage]}
            </Link>
          ))}
        </SimpleGrid>
      </Stack>
    );
  });
}
