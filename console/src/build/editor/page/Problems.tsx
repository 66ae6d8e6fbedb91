import { Anchor, Group, Loader, Text } from "@mantine/core";
import { Check as Tick } from "lucide-react";
import { Link } from "wouter";
import classes from "../Editor.module.css";
import { ProblemRow } from "../ProblemRow";
import { filePath } from "../queries";
import type { Check } from "./useCheck";

type Props = { check: Check; goTo: (line: number) => void };

export function Problems({ check, goTo }: Props) {
  const { problems, error, isUnderWay, isOn } = check;
  if (!isOn) return null;
  return (
    <section
      className={classes.problems}
      aria-label="Problems"
      aria-live="polite"
      aria-busy={isUnderWay}
    >
      {error && <ProblemRow advice={false} message={`This cannot be checked. ${error.message}`} />}
      {problems.map(({ file, line, message, advice, isOwn }) => (
        <ProblemRow key={`${file} ${line} ${message}`} advice={advice} message={message}>
          {isOwn ? (
            <Anchor component="button" type="button" size="sm" onClick={() => goTo(line)}>
              Line {line}
            </Anchor>
          ) : (
            <Anchor component={Link} href={filePath(file, line)} size="sm">
              {file}:{line}
            </Anchor>
          )}
        </ProblemRow>
      ))}
      {!error && !problems.length && (
        <Group gap={6} c="dimmed">
          {isUnderWay ? <Loader size={14} color="gray" /> : <Tick size={15} />}
          <Text size="sm">{isUnderWay ? "Checking" : "No problems"}</Text>
        </Group>
      )}
    </section>
  );
}
