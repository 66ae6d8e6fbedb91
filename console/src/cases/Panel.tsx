import { Group, Paper, Stack, Title } from "@mantine/core";
import type { ReactNode } from "react";

type Props = { title: string; action?: ReactNode; children: ReactNode };

export const SMALL = { size: "compact-sm", variant: "subtle", flex: "none" } as const;

export function Panel({ title, action, children }: Props) {
  return (
    <Paper component="section" aria-label={title} withBorder p="md" pt="sm">
      <Group justify="space-between" mih={28} mb={6}>
        <Title order={2} size="0.875rem">
          {title}
        </Title>
        {action}
      </Group>
      <Stack gap="xs">{children}</Stack>
    </Paper>
  );
}
