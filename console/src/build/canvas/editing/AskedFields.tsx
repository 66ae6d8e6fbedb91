import { Badge, Button, Group, Input, Stack, Text } from "@mantine/core";
import { Pencil, Plus } from "lucide-react";
import { useRef, useState } from "react";
import type { Draft } from "@/build/editor/draft";
import type { Node } from "../tree";
import { declarationOf, type Row, rowsOf, TYPES } from "./asked";
import { FieldsDialog } from "./FieldsDialog";

/** The columns into which an agent's answer is read. */
export function AskedFields({ draft, node }: { draft: Draft; node: Node }) {
  const [isOpen, setOpen] = useState(false);
  const button = useRef<HTMLButtonElement>(null);
  const rows = rowsOf(node.written.fields);
  const path = [...node.path, "fields"];
  const close = () => {
    setOpen(false);
    requestAnimationFrame(() => button.current?.focus());
  };
  const apply = (next: Row[]) => {
    for (const { name, was } of next) {
      if (was.name !== undefined && was.name !== name) draft.rename([...path, was.name], name);
    }
    const fields = Object.fromEntries(next.map((row) => [row.name, declarationOf(row)]));
    // A map that stands is changed key by key, which would put the new ones in from the last.
    for (const [name, declared] of Object.entries(fields)) {
      if (rows.length) draft.set([...path, name], declared);
    }
    draft.set(path, next.length ? fields : undefined);
    close();
  };
  return (
    <Input.Wrapper
      label="Fields"
      labelElement="div"
      description="With fields, the output is a table with one record for each item. Without, it is text."
    >
      <Stack gap={6} mt={6} align="flex-start">
        {rows.map((row) => (
          <Listed key={row.name} row={row} />
        ))}
        <Button
          ref={button}
          size="compact-sm"
          variant="subtle"
          leftSection={rows.length ? <Pencil size={13} /> : <Plus size={14} />}
          onClick={() => setOpen(true)}
        >
          {rows.length ? "Edit fields" : "Add fields"}
        </Button>
      </Stack>
      {isOpen && <FieldsDialog id={node.id} first={rows} apply={apply} close={close} />}
    </Input.Wrapper>
  );
}

function Listed({ row: { name, type, required, description } }: { row: Row }) {
  return (
    <div style={{ overflowWrap: "anywhere" }}>
      <Group gap={6}>
        <Text size="sm" fw={600}>
          {name}
        </Text>
        <Badge color="gray">{TYPES[type] ?? type}</Badge>
        {required && <Badge color="gray">Required</Badge>}
      </Group>
      <Text size="xs" c="dimmed" lineClamp={2}>
        {description}
      </Text>
    </div>
  );
}
