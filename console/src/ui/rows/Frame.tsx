import { Button, Group, Text } from "@mantine/core";
import { Download } from "lucide-react";
import type { ReactNode } from "react";
import classes from "./Grid.module.css";

type Props = {
  /** How many rows there are, in words. */
  count: string;
  actions?: ReactNode;
  onExport?: () => void;
  exporting?: boolean;
  /** The rows stand in for others that are on their way. */
  isStale?: boolean;
  children?: ReactNode;
};

export function Frame({ count, actions, onExport, exporting, isStale, children }: Props) {
  return (
    <div className={classes.frame} aria-busy={isStale}>
      {children}
      <Group className={classes.foot} justify="space-between" gap={4} mih={34}>
        <Text size="xs" c="dimmed">
          {count}
        </Text>
        <Group gap={2}>
          {actions}
          {onExport && (
            <Button
              size="compact-xs"
              h={26}
              variant="subtle"
              leftSection={<Download size={14} />}
              loading={exporting}
              onClick={onExport}
            >
              Export CSV
            </Button>
          )}
        </Group>
      </Group>
    </div>
  );
}
