import { Text } from "@mantine/core";
import { Check, X } from "lucide-react";
import type { Shapes } from "@/api/client";
import { When } from "@/ui/When";
import classes from "./Runs.module.css";

type Answer = Shapes["PastAnswer"];

const VERBS: Record<Answer["type"], [string, string]> = {
  approval: ["approved", "rejected"],
  choice: ["chose", "chose none"],
  question: ["answered", "did not answer"],
  task: ["did the task", "declined the task"],
};

/** What people said when the run waited. Each opens to what they were asked. */
export function PastAnswers({ answers }: { answers: Answer[] }) {
  if (answers.length === 0) return null;
  return (
    <div>
      {answers.map(({ id, type, asked, by, at, declined, words }) => (
        <details key={id} className={classes.note}>
          <summary>
            {declined ? <X size={15} /> : <Check size={15} />}
            <span>
              {by} {VERBS[type][Number(declined)]}
              {words && (
                <>
                  : <b>{words}</b>
                </>
              )}
            </span>
          </summary>
          <blockquote>
            {asked}
            <Text size="xs" c="dimmed" mt={4}>
              Answered <When at={at} />
            </Text>
          </blockquote>
        </details>
      ))}
    </div>
  );
}
