import { Button, Modal, Stack } from "@mantine/core";
import { type FormEvent, useState } from "react";
import type { Json } from "@/api/client";
import { InputFields } from "@/forms/InputFields";
import { hasParts, Values } from "@/inbox/Values";
import { Panel, SMALL } from "./Panel";
import { Trouble } from "./Trouble";
import { type Case, useOperation } from "./useCall";

export function Variables({ of }: { of: Case }) {
  const [isEditing, setEditing] = useState(false);
  const edit = of.operations.includes("set") && hasParts(of.editable.properties) && (
    <Button {...SMALL} aria-label="Edit the details" onClick={() => setEditing(true)}>
      Edit
    </Button>
  );
  if (!hasParts(of.variables)) return null;
  const close = () => setEditing(false);
  return (
    <Panel title="Details" action={edit}>
      <Values value={of.variables} />
      <Modal
        opened={isEditing}
        onClose={close}
        title="Edit the details"
        closeOnClickOutside={false}
      >
        <Editing of={of} onSaved={close} />
      </Modal>
    </Panel>
  );
}

/** It sends only what was changed, so it undoes nothing that an intent has set meanwhile. */
function Editing({ of, onSaved }: { of: Case; onSaved: () => void }) {
  const names = Object.keys(of.editable.properties as Json);
  const held = names.map((name) => [name, of.variables[name] ?? undefined]);
  const [before] = useState<Json>(Object.fromEntries(held));
  const [values, setValues] = useState(before);
  const save = useOperation(of, "set");
  const changed = names.filter((it) => JSON.stringify(values[it]) !== JSON.stringify(before[it]));
  const submit = (event: FormEvent) => {
    event.preventDefault();
    const variables = Object.fromEntries(changed.map((name) => [name, values[name] ?? null]));
    save.send({ variables }, ({ status }) => status === "done" && onSaved());
  };
  return (
    <Stack component="form" onSubmit={submit}>
      <InputFields schema={of.editable} value={values} onChange={setValues} />
      <Trouble of={save} />
      <Button
        type="submit"
        ml="auto"
        disabled={changed.length === 0 || !!save.held}
        loading={save.isPending}
      >
        Save
      </Button>
    </Stack>
  );
}
