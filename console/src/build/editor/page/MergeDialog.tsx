import { Button, Group, Modal, Paper, Radio, Stack, Text } from "@mantine/core";
import { useState } from "react";
import classes from "../Editor.module.css";
import { same } from "../values";
import { type Change, type Choice, changesOf, clashes, merged } from "../yaml/merge";
import type { Editing } from "./useEditing";

type Props = { editing: Editing; theirs: string; close: () => void };

const CHOICES = { mine: "Keep mine", theirs: "Take theirs", both: "Keep both" };

export function MergeDialog({ editing, theirs, close }: Props) {
  const changes = changesOf(editing.base, editing.text, theirs);
  const [choices, setChoices] = useState<Record<number, Choice>>({});
  const isSettled = changes.every((each, at) => !clashes(each) || choices[at]);
  const combine = () => {
    editing.rebase(merged(editing.base, changes, choices));
    close();
  };
  return (
    <Modal opened onClose={close} title="Combine the changes" size="lg">
      <Stack>
        <Text size="sm">
          This was changed in its file after you began. Your changes and theirs are both kept. Where
          you changed the same lines, choose. Nothing is saved yet.
        </Text>
        {changes.map(
          (change, at) =>
            !same(change.theirs, change.old) && (
              <Paper key={`${change.from} ${change.to}`} withBorder p="sm">
                <Shown
                  change={change}
                  choice={choices[at]}
                  choose={(choice) => setChoices({ ...choices, [at]: choice })}
                />
              </Paper>
            ),
        )}
        <Group justify="flex-end" gap="xs">
          <Button variant="default" onClick={close}>
            Not now
          </Button>
          <Button disabled={!isSettled} onClick={combine}>
            Combine
          </Button>
        </Group>
      </Stack>
    </Modal>
  );
}

type ShownProps = { change: Change; choice?: Choice; choose: (choice: Choice) => void };

function Shown({ change, choice, choose }: ShownProps) {
  const isClash = clashes(change);
  return (
    <Stack gap="xs">
      {change.old.length > 0 && <Lines title="Before" lines={change.old} />}
      <Lines title="Theirs" lines={change.theirs} />
      {isClash && <Lines title="Mine" lines={change.mine} />}
      {isClash && (
        <Radio.Group
          aria-label="Which to keep"
          value={choice ?? null}
          onChange={(value) => choose(value as Choice)}
        >
          <Group mt={4}>
            {Object.entries(CHOICES).map(([value, label]) => (
              <Radio key={value} value={value} label={label} />
            ))}
          </Group>
        </Radio.Group>
      )}
    </Stack>
  );
}

function Lines({ title, lines }: { title: string; lines: string[] }) {
  return (
    <Group gap="xs" wrap="nowrap" align="baseline">
      <Text size="xs" c="dimmed" w={44} flex="none">
        {title}
      </Text>
      <pre className={classes.lines}>{lines.length ? lines.join("\n") : <i>Taken out</i>}</pre>
    </Group>
  );
}
