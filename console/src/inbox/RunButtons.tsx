import { Button, type ButtonProps, Group, Modal, Stack, Text } from "@mantine/core";
import { useMutation, useQueryClient } from "@tanstack/react-query";
import { RotateCw } from "lucide-react";
import { useState } from "react";
import { api, got } from "@/api/client";
import { Failed } from "@/ui/states";
import { refreshInbox } from "./queries";

/** Only a failed run can be taken up, so a second press starts nothing. */
export function RetryButton({ run, ...props }: ButtonProps & { run: string }) {
  const queries = useQueryClient();
  const params = { path: { id: run } };
  const retry = useMutation({
    mutationFn: () => got(api.POST("/api/runs/{id}/retry", { params, body: { background: true } })),
    onSuccess: () => refreshInbox(queries),
  });
  const close = () => {
    retry.reset();
    refreshInbox(queries);
  };
  return (
    <>
      <Button
        variant="default"
        leftSection={<RotateCw size={14} />}
        title="Goes on from the step that failed. No write is repeated."
        loading={retry.isPending}
        onClick={() => retry.mutate()}
        {...props}
      >
        Retry
      </Button>
      <Modal opened={retry.isError} onClose={close} title="The run was not retried">
        <Failed error={retry.error} />
      </Modal>
    </>
  );
}

export function CancelButton({ run }: { run: string }) {
  const [queries, [isAsking, setAsking]] = [useQueryClient(), useState(false)];
  const cancel = useMutation({
    mutationFn: () => got(api.POST("/api/runs/{id}/cancel", { params: { path: { id: run } } })),
    onSuccess: () => refreshInbox(queries),
  });
  return (
    <>
      <Button variant="default" onClick={() => setAsking(true)}>
        Cancel…
      </Button>
      <Modal opened={isAsking} onClose={() => setAsking(false)} title="Cancel this run?">
        <Stack>
          <Text size="sm">It ends for good. What it has already saved stays.</Text>
          <Failed error={cancel.error} />
          <Group justify="flex-end" gap="xs">
            <Button variant="default" onClick={() => setAsking(false)}>
              Keep it
            </Button>
            <Button color="red" loading={cancel.isPending} onClick={() => cancel.mutate()}>
              Cancel the run
            </Button>
          </Group>
        </Stack>
      </Modal>
    </>
  );
}
