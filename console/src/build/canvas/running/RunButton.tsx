import { Button, Group, Modal, Stack, Text } from "@mantine/core";
import { Play } from "lucide-react";
import { type FormEvent, useState } from "react";
import { useActions } from "@/api/actions";
import { api, got, type Json } from "@/api/client";
import { InputFields } from "@/forms/InputFields";
import { useStart } from "@/forms/useStart";
import { Failed } from "@/ui/states";

type Props = { name: string; isSaved: boolean; onStarted: (run: string) => void };

/** Starts the saved workflow. It is not there for one who may not. */
export function RunButton({ name, isSaved, onStarted }: Props) {
  const action = useActions().data?.find((each) => each.name === name);
  const [isOpen, setOpen] = useState(false);
  const [input, setInput] = useState<Json>({});
  const start = useStart(({ body, header }) => {
    const call = { input: body.values, background: true };
    return got(api.POST("/api/actions/{name}", { params: { path: { name }, header }, body: call }));
  }, onStarted);
  if (!action) return null;
  const submit = (event: FormEvent) => {
    event.preventDefault();
    if (!start.isPending) start.mutate(input);
  };
  return (
    <>
      <Button size="xs" leftSection={<Play size={13} />} onClick={() => setOpen(true)}>
        New run
      </Button>
      <Modal opened={isOpen} title={`Run ${name}`} onClose={() => setOpen(false)}>
        <Stack component="form" onSubmit={submit}>
          <Text size="sm" c="dimmed">
            It runs with your rights, and what it changes is real.
            {!isSaved && " Your unsaved changes are left out. To run those, use Try it."}
          </Text>
          <InputFields schema={action.input} value={input} onChange={setInput} action={name} />
          <Failed error={start.error} />
          <Group justify="flex-end">
            <Button type="submit" loading={start.isPending}>
              Run
            </Button>
          </Group>
        </Stack>
      </Modal>
    </>
  );
}
