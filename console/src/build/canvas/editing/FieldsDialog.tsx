import {
  Button,
  Checkbox,
  CloseButton,
  Group,
  Modal,
  NativeSelect,
  Paper,
  Stack,
  TagsInput,
  Text,
  TextInput,
} from "@mantine/core";
import { Plus, Trash2 } from "lucide-react";
import { type FormEvent, useState } from "react";
import { same } from "@/build/editor/values";
import { faultsOf, type Row, rowOf, TYPES, takesOptions } from "./asked";

type Props = { id: string; first: Row[]; apply: (rows: Row[]) => void; close: () => void };

export function FieldsDialog({ id, first, apply, close }: Props) {
  const [start] = useState(first.length ? first : [rowOf(0)]);
  const [rows, setRows] = useState(start);
  const [isTried, setTried] = useState(false);
  const submit = (event: FormEvent) => {
    event.preventDefault();
    setTried(true);
    if (rows.some((row) => Object.values(faultsOf(row, rows)).some(Boolean))) return;
    apply(rows.map((row) => ({ ...row, name: row.name.trim() })));
  };
  const add = () =>
    setRows([...rows, rowOf(Math.max(start.length, ...rows.map((it) => it.key)) + 1)]);
  const isUntouched = same(rows, start);
  return (
    <Modal
      opened
      size="xl"
      title={`Fields of ${id}`}
      closeOnClickOutside={isUntouched}
      closeOnEscape={isUntouched}
      onClose={close}
    >
      <Stack component="form" gap="sm" onSubmit={submit}>
        <Text size="sm" c="dimmed">
          {rows.length
            ? "The agent sees each name and description. Put the detail in the description."
            : "Without fields, the output is the agent's answer as text."}
        </Text>
        {rows.map((row, at) => (
          <FieldRow
            key={row.key}
            row={row}
            number={at + 1}
            isAdded={row.key > start.length}
            faults={isTried ? faultsOf(row, rows) : {}}
            change={(part) => setRows(rows.with(at, { ...row, ...part }))}
            remove={() => setRows(rows.toSpliced(at, 1))}
          />
        ))}
        <Group gap="xs">
          <Button variant="subtle" px="xs" mr="auto" leftSection={<Plus size={15} />} onClick={add}>
            Add a field
          </Button>
          <Button variant="default" onClick={close}>
            Cancel
          </Button>
          <Button type="submit">Apply</Button>
        </Group>
      </Stack>
    </Modal>
  );
}

type RowProps = {
  row: Row;
  number: number;
  isAdded: boolean;
  faults: ReturnType<typeof faultsOf>;
  change: (part: Partial<Row>) => void;
  remove: () => void;
};

function FieldRow({ row, number, isAdded, faults, change, remove }: RowProps) {
  const types = Object.entries({ [row.type]: row.type, ...TYPES });
  const order = Object.keys(TYPES);
  types.sort(([a], [b]) => order.indexOf(a) - order.indexOf(b));
  return (
    <Paper withBorder p="sm" role="group" aria-label={`Field ${number}`}>
      <Group gap="xs" align="flex-start">
        <TextInput
          label="Name"
          flex="1 1 7rem"
          data-autofocus={number === 1 || undefined}
          autoFocus={isAdded}
          value={row.name}
          error={faults.name}
          onChange={(event) => change({ name: event.currentTarget.value })}
        />
        <NativeSelect
          label="Type"
          flex="1 1 7rem"
          data={types.map(([value, label]) => ({ value, label }))}
          value={row.type}
          onChange={(event) => change({ type: event.currentTarget.value })}
        />
        <TextInput
          label="Description"
          flex="3 1 14rem"
          value={row.description}
          onChange={(event) => change({ description: event.currentTarget.value })}
        />
      </Group>
      {takesOptions(row) && (
        <TagsInput
          mt="xs"
          label="Options"
          placeholder="Type one, and press Enter"
          splitChars={[]}
          value={row.options}
          error={faults.options}
          onChange={(options) => change({ options })}
        />
      )}
      <Group mt="xs" justify="space-between">
        <Checkbox
          label="Required"
          checked={row.required}
          onChange={(event) => change({ required: event.currentTarget.checked })}
        />
        <CloseButton
          icon={<Trash2 size={15} />}
          aria-label={`Remove field ${number}`}
          onClick={remove}
        />
      </Group>
    </Paper>
  );
}
