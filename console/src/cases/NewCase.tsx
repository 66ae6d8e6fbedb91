import { Button, Modal, NativeSelect, Stack, Text } from "@mantine/core";
import { type FormEvent, useState } from "react";
import { useLocation } from "wouter";
import type { Json, Shapes } from "@/api/client";
import { InputFields } from "@/forms/InputFields";
import { RunView } from "@/runs/RunView";
import { casePath } from "@/ui/links";
import { Failed } from "@/ui/states";
import { labelOf, textOf } from "@/ui/words";
import { useCall } from "./useCall";

type Props = { openers: Shapes["Action"][]; opened: boolean; onClose: () => void };

export function NewCase({ openers, opened, onClose }: Props) {
  const [chosen, choose] = useState<string>();
  const opener = openers.find(({ name }) => name === chosen) ?? openers[0];
  if (!opener) return null;
  const title = openers.length > 1 ? "New case" : `New case: ${labelOf(opener.name)}`;
  return (
    <Modal opened={opened} onClose={onClose} title={title} closeOnClickOutside={false}>
      <Stack>
        {openers.length > 1 && (
          <NativeSelect
            label="Kind"
            data={openers.map(({ name }) => ({ value: name, label: labelOf(name) }))}
            value={opener.name}
            onChange={({ target }) => choose(target.value)}
          />
        )}
        <Opening key={opener.name} opener={opener} />
      </Stack>
    </Modal>
  );
}

function Opening({ opener: { name, description, input } }: { opener: Shapes["Action"] }) {
  const [[, navigate], [values, setValues]] = [useLocation(), useState<Json>({})];
  const open = useCall(name);
  const goOn = ({ status, output }: Shapes["Result"]) => {
    if (status === "done") navigate(casePath(textOf(output.case)));
  };
  const submit = (event: FormEvent) => {
    event.preventDefault();
    open.mutate(values, { onSuccess: goOn });
  };
  if (open.data?.run && ["waiting", "running"].includes(open.data.status)) {
    return <RunView run={open.data.run} action={name} onResult={goOn} />;
  }
  return (
    <Stack component="form" onSubmit={submit}>
      <Text size="sm" c="dimmed">
        {description}
      </Text>
      <InputFields schema={input} action={name} value={values} onChange={setValues} />
      <Failed error={open.failure} />
      <Button type="submit" ml="auto" loading={open.isPending}>
        Open the case
      </Button>
    </Stack>
  );
}
