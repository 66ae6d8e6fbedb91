import { Button, Tabs } from "@mantine/core";
import { Lock, SquarePen } from "lucide-react";
import { useState } from "react";
import { Link } from "wouter";
import { useMay } from "@/api/me";
import { editorPath } from "@/ui/links";
import { Page } from "@/ui/Page";
import { Empty } from "@/ui/states";
import { useInAddress } from "./address";
import { Evaluation } from "./Evaluation";
import { Fields } from "./Fields";
import { Flagged } from "./Flagged";
import { Groups } from "./Groups";
import { Models } from "./Models";
import { useTraining } from "./operations";
import { type Learner, may } from "./queries";
import { CannotTrain, TrainingPanel } from "./TrainingPanel";

const EVALUATION = { tab: "evaluation", label: "Evaluation", needs: "evaluate", Shown: Evaluation };
const TABS = {
  predictor: [
    { tab: "models", label: "Models", needs: "models", Shown: Models },
    { tab: "fields", label: "Fields", needs: "analyse", Shown: Fields },
    EVALUATION,
  ],
  anomaly: [
    { tab: "flagged", label: "Flagged rows", needs: "record", Shown: Flagged },
    { tab: "models", label: "Models", needs: "models", Shown: Groups },
    EVALUATION,
  ],
};

type Props = { learner: Learner; cannotTrain?: string | null };

export function LearnerPage({ learner, cannotTrain }: Props) {
  const { name, kind, description, stage } = learner;
  const training = useTraining(name);
  const [asked, ask] = useInAddress("tab");
  const isBuilder = useMay("edit_definitions");
  const canTrain = may(learner, "train") && !cannotTrain;
  const tabs = TABS[kind];
  const [first] = useState(stage === "untrained" && kind === "predictor" ? "fields" : tabs[0]?.tab);
  const open = tabs.find(({ tab }) => tab === asked)?.tab ?? first;
  return (
    <Page
      title={name}
      about={description}
      back={{ href: "/learning", label: "Learning" }}
      actions={
        isBuilder && (
          <Button
            component={Link}
            href={editorPath(kind, name)}
            variant="default"
            leftSection={<SquarePen size={15} />}
          >
            Edit
          </Button>
        )
      }
    >
      <CannotTrain why={cannotTrain} />
      {canTrain && (
        <TrainingPanel
          learner={learner}
          training={training}
          onTrained={() => kind === "predictor" && ask("models")}
        />
      )}
      <Tabs value={open} onChange={ask} keepMounted={false}>
        <Tabs.List mb="md">
          {tabs.map(({ tab, label }) => (
            <Tabs.Tab key={tab} value={tab}>
              {label}
            </Tabs.Tab>
          ))}
        </Tabs.List>
        {tabs.map(({ tab, needs, Shown }) => (
          <Tabs.Panel key={tab} value={tab}>
            {may(learner, needs) ? (
              <Shown learner={learner} training={canTrain ? training : undefined} />
            ) : (
              <Empty
                icon={Lock}
                title="Your roles do not cover this"
                text={`An administrator can add the action ${name}.${needs} to one of them.`}
              />
            )}
          </Tabs.Panel>
        ))}
      </Tabs>
    </Page>
  );
}
