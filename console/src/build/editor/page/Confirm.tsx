import { Button, Group, Modal, Stack, Text } from "@mantine/core";
import type { ReactNode } from "react";
import { Failed } from "@/ui/states";

type Props = {
  title: string;
  verb: string;
  children: ReactNode;
  isPending?: boolean;
  error?: Error | null;
  confirm: () => void;
  close: () => void;
};

export function Confirm({ title, verb, children, isPending, error, confirm, close }: Props) {
  return (
    <Modal opened onClose={close} title={title}>
      <Stack>
        <Text size="sm" style={{ overflowWrap: "anywhere" }}>
          {children}
        </Text>
        <Failed error={error} title="That cannot be done" />
        <Group justify="flex-end" gap="xs">
          <Button variant="default" onClick={close} data-autofocus>
            Cancel
          </Button>
          <Button color="red" loading={isPending} onClick={() => confirm()}>
            {verb}
          </Button>
        </Group>
      </Stack>
    </Modal>
  );
}
