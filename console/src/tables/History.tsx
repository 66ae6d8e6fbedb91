import { Anchor, Group, Stack, Text, Title } from "@mantine/core";
import { Link } from "wouter";
import type { Json, Shapes } from "@/api/client";
import { runPath } from "@/ui/links";
import { Loaded, More } from "@/ui/states";
import { When } from "@/ui/When";
import { labelOf } from "@/ui/words";
import { useHistory } from "./queries";
import classes from "./Tables.module.css";
import { Differences } from "./Values";

const DONE = { create: "Created", update: "Changed", delete: "Deleted" };

export function History({ table, record }: { table: string; record: Json }) {
  const query = useHistory(table, record);
  return (
    <Stack component="section" aria-label="History" gap="xs">
      <Title order={3}>History</Title>
      <Loaded query={query}>
        {(changes) =>
          changes.length === 0 && !query.hasNextPage ? (
            <Text size="sm" c="dimmed">
              Changes that are made through Deskhand show here, with who asked for them.
            </Text>
          ) : (
            changes.map((change) => <Change key={change.id} {...change} />)
          )
        }
      </Loaded>
      <More query={query} label="Show earlier changes" />
    </Stack>
  );
}

function Change({ operation, user, action, at, run, fields }: Shapes["TableChange"]) {
  const how = action.startsWith("TableEditor.") ? "by hand" : `through ${labelOf(action)}`;
  return (
    <Stack gap={6} className={classes.change}>
      <Group justify="space-between" gap={4} align="baseline">
        <Text size="sm">
          {DONE[operation]} by <b>{user}</b>, {how}
        </Text>
        {run ? (
          <Anchor component={Link} href={runPath(run)} size="xs">
            <When at={at} />
          </Anchor>
        ) : (
          <Text size="xs" c="dimmed">
            <When at={at} />
          </Text>
        )}
      </Group>
      <Differences fields={fields} operation={operation} />
    </Stack>
  );
}
