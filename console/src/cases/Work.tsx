import { Anchor, Group, Text } from "@mantine/core";
import { Link } from "wouter";
import { useMe } from "@/api/me";
import { runPath } from "@/ui/links";
import { StatusBadge } from "@/ui/StatusBadge";
import { labelOf } from "@/ui/words";
import { Panel } from "./Panel";
import type { Case } from "./useCall";

/** What the case has started, also where its task is another's. */
export function Work({ of }: { of: Case }) {
  const me = useMe().user;
  if (of.work.length === 0) return null;
  return (
    <Panel title="Work">
      {of.work.map(({ run, name, user, status }) => {
        const title = of.plan.find(({ item }) => item === name)?.name ?? labelOf(name);
        const mayOpen = [user, "admin"].includes(me) || of.tasks.some((task) => task.run === run);
        return (
          <Group key={run} justify="space-between" gap="xs" wrap="nowrap">
            {mayOpen ? (
              <Anchor component={Link} href={runPath(run)} size="sm">
                {title}
              </Anchor>
            ) : (
              <Text size="sm">{title}</Text>
            )}
            <StatusBadge status={status} />
          </Group>
        );
      })}
    </Panel>
  );
}
