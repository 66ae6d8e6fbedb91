import { Accordion, Stack, Text, ThemeIcon } from "@mantine/core";
import { Check, X } from "lucide-react";
import type { Shapes } from "@/api/client";
import { When } from "@/ui/When";
import { Asked } from "./answering/Asked";
import { headlineOf } from "./answering/pauses";
import { hasParts, Values } from "./Values";

type Answered = Shapes["AnsweredPause"];

const VERBS: Record<string, [yes: string, no: string]> = {
  approval: ["Approved", "Rejected"],
  task: ["Done", "Declined"],
};

/** What a run has been answered, each with what was shown at the time. */
export function Answers({ answered }: { answered: Answered[] }) {
  if (answered.length === 0) return null;
  return (
    <Accordion multiple variant="contained">
      {answered.map((each) => (
        <Accordion.Item key={each.waiting.id} value={each.waiting.id ?? ""} bg="transparent">
          <Accordion.Control
            icon={
              <ThemeIcon variant="light" color={each.declined ? "gray" : "green"} radius="xl">
                {each.declined ? <X size={15} /> : <Check size={15} />}
              </ThemeIcon>
            }
          >
            <Text component="span" display="block" size="sm" fw={600}>
              {(VERBS[each.waiting.type] ?? ["Answered", "Declined"])[Number(each.declined)]} by{" "}
              {each.by}
            </Text>
            <Text component="span" display="block" size="xs" c="dimmed">
              {headlineOf(each.waiting)} · <When at={each.at} />
            </Text>
          </Accordion.Control>
          <Accordion.Panel>
            <Stack gap="sm">
              <Asked waiting={each.waiting} />
              {hasParts(givenIn(each)) && <Values value={givenIn(each)} />}
            </Stack>
          </Accordion.Panel>
        </Accordion.Item>
      ))}
    </Accordion>
  );
}

function givenIn({ waiting, answer }: Answered): object {
  if (!answer) return {};
  const chosen = waiting.options.find(({ key }) => key === answer.choose)?.label;
  const words = waiting.type === "question" ? "answer" : "reason";
  return {
    ...(answer.values as object | undefined),
    ...(chosen ? { chosen } : {}),
    ...(answer.text ? { [words]: answer.text } : {}),
  };
}
