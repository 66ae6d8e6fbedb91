import { Alert, Button, Group, List, Modal, Stack, Text, Title } from "@mantine/core";
import { TriangleAlert } from "lucide-react";
import type { ReactNode } from "react";
import { Failed } from "@/ui/states";
import classes from "./Learning.module.css";
import type { Training } from "./operations";
import type { Learner } from "./queries";

/** `training` is there where the user can start one. */
export type TabProps = { learner: Learner; training?: Training };

export function Warnings({ title, all }: { title?: string; all: string[] }) {
  if (all.length === 0) return null;
  return (
    <Alert color="yellow" icon={<TriangleAlert size={18} />} title={title}>
      <List size="sm" spacing={4} listStyleType="none" p={0} style={{ overflowWrap: "anywhere" }}>
        {all.map((each) => (
          <List.Item key={each}>{each}</List.Item>
        ))}
      </List>
    </Alert>
  );
}

type CardProps = { title: string; about: string; marks?: ReactNode; children: ReactNode };

export function Card({ title, about, marks, children }: CardProps) {
  return (
    <Stack component="article" aria-label={title} className={classes.card}>
      <div>
        <Group justify="space-between" gap="xs">
          <Title order={3}>{title}</Title>
          {marks}
        </Group>
        <Text size="sm" c="dimmed">
          {about}
        </Text>
      </div>
      {children}
    </Stack>
  );
}

export function Part({ title, children }: { title: string; children: ReactNode }) {
  return (
    <div>
      <Text size="xs" c="dimmed" mb={6}>
        {title}
      </Text>
      {children}
    </div>
  );
}

export function Figure({ label, children }: { label: string; children: string }) {
  return (
    <Part title={label}>
      <Text size="xl" fw={600} lh={1}>
        {children}
      </Text>
    </Part>
  );
}

type ConfirmProps = {
  title: string;
  verb: string;
  isRisky?: boolean;
  isPending: boolean;
  error?: { message: string } | null;
  onConfirm: () => void;
  onClose: () => void;
  children: ReactNode;
};

export function Confirm(props: ConfirmProps) {
  const { title, verb, isRisky, isPending, error, onConfirm, onClose, children } = props;
  return (
    <Modal opened title={title} onClose={onClose} style={{ overflowWrap: "anywhere" }}>
      <Stack>
        <Text size="sm">{children}</Text>
        <Failed error={error} />
        <Group justify="flex-end" gap="xs">
          <Button variant="default" onClick={onClose}>
            Cancel
          </Button>
          <Button color={isRisky ? "red" : undefined} loading={isPending} onClick={onConfirm}>
            {verb}
          </Button>
        </Group>
      </Stack>
    </Modal>
  );
}
