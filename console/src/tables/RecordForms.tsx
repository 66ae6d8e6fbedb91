import { Alert, Text } from "@mantine/core";
import { TriangleAlert } from "lucide-react";
import { useState } from "react";
import type { Json } from "@/api/client";
import { InputFields } from "@/forms/InputFields";
import { Failed } from "@/ui/states";
import { textOf } from "@/ui/words";
import { Form } from "./Form";
import type { Layout, StoredRecord } from "./queries";
import { hasCode, useEdit } from "./useEdit";
import { Differences } from "./Values";

type CreateProps = { layout: Layout; onCreated: (row: Json) => void; onCancel: () => void };

export function CreateForm({ layout, onCreated, onCancel }: CreateProps) {
  const [values, setValues] = useState<Json>({});
  const save = useEdit(layout.name, "create", onCreated);
  const submit = () => save.mutate({ values });
  return (
    <Form verb="Create" pending={save.isPending} onSubmit={submit} onCancel={onCancel}>
      <InputFields schema={layout.create ?? {}} value={values} onChange={setValues} />
      <Failed error={save.error} />
    </Form>
  );
}

type Props = {
  layout: Layout;
  recordKey: Json;
  /** As it is now. A form keeps the version that the user has seen, until it tells them of this. */
  record: StoredRecord;
  onDone: () => void;
  onCancel: () => void;
};

export function UpdateForm({ layout, recordKey: key, record, onDone, onCancel }: Props) {
  const [seen, setSeen] = useState(record);
  const [typed, setTyped] = useState<Json>({});
  const save = useEdit(layout.name, "update", onDone, key);
  const meanwhile = differences(seen.values, record.values);
  const values = changedFrom(record.values, typed);
  const isWarned = record.version !== seen.version && hasCode(save.error, "record_changed");
  const submit = () => {
    if (isWarned) setSeen(record);
    save.mutate({ values, version: (isWarned ? record : seen).version });
  };
  const shown = { ...record.values, ...typed };
  return (
    <Form
      verb={isWarned ? "Save anyway" : "Save"}
      pending={save.isPending}
      disabled={Object.keys(values).length === 0}
      onSubmit={submit}
      onCancel={onCancel}
    >
      <InputFields
        schema={layout.update ?? {}}
        value={shown}
        onChange={(now) =>
          setTyped({ ...typed, ...changedFrom(shown, { ...emptied(shown), ...now }) })
        }
      />
      {isWarned ? (
        <Alert
          variant="default"
          icon={<TriangleAlert size={18} />}
          title="Not saved: this record changed while you were editing"
        >
          <Differences fields={meanwhile} />
        </Alert>
      ) : (
        <Failed error={save.error} />
      )}
    </Form>
  );
}

const emptied = (values: Json) => Object.fromEntries(Object.keys(values).map((it) => [it, null]));

function differences(before: Json, after: Json) {
  return Object.keys(after)
    .filter((field) => textOf(before[field]) !== textOf(after[field]))
    .map((field) => ({ field, before: before[field], after: after[field] }));
}

function changedFrom(before: Json, after: Json): Json {
  return Object.fromEntries(differences(before, after).map((it) => [it.field, it.after]));
}

export function DeleteForm({ layout, recordKey: key, record, onDone, onCancel }: Props) {
  const [seen] = useState(record);
  const save = useEdit(layout.name, "delete", onDone, key);
  return (
    <Form
      verb="Delete for good"
      color="red"
      pending={save.isPending}
      disabled={hasCode(save.error, "record_changed")}
      onSubmit={() => save.mutate({ version: seen.version })}
      onCancel={onCancel}
    >
      <Text size="sm" fw={600}>
        Delete this record? It cannot be undone.
      </Text>
      <Failed error={save.error} />
    </Form>
  );
}
