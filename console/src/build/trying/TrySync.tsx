import { Button, Group, Stack, Text } from "@mantine/core";
import { RefreshCw } from "lucide-react";
import { RunView } from "@/runs/RunView";
import { Failed } from "@/ui/states";
import { type TryOf, useTry } from "./queries";

export function TrySync({ of, action }: { of: TryOf; action: string }) {
  const sync = useTry({ ...of, user: undefined });
  return (
    <Stack gap="sm" p="sm" bg="var(--panel)" bdrs="md" role="group" aria-label="Sync">
      <Group gap="sm" wrap="nowrap">
        <Button
          size="xs"
          variant="default"
          flex="none"
          leftSection={<RefreshCw size={13} />}
          loading={sync.isPending}
          onClick={() => sync.mutate({ action })}
        >
          Sync
        </Button>
        <Text size="xs" c="dimmed">
          Embeds what has changed. Unsaved changes never reach anyone else’s searches.
        </Text>
      </Group>
      <Failed error={sync.error} />
      {sync.data && <RunView run={sync.data.run} action={sync.data.action} />}
    </Stack>
  );
}
