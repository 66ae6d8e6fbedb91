import { Button, NativeSelect, Popover, Stack } from "@mantine/core";
import { ListFilter } from "lucide-react";
import { useState } from "react";
import type { Json, Shapes } from "@/api/client";
import { InputFields } from "@/forms/InputFields";
import { shownAs } from "@/ui/rows/columns";
import { labelOf, textOf } from "@/ui/words";
import type { Layout } from "./queries";
import type { Filter } from "./view";

type Field = Shapes["TableField"];
type Tests = Partial<Record<Filter["test"], string>>;

const SAME: Tests = { equals: "is", not_equals: "is not" };
const EMPTY: Tests = { is_null: "is empty", is_not_null: "is not empty" };
const TEXT: Tests = { contains: "contains", ...SAME, starts_with: "starts with" };
const NUMBER: Tests = {
  ...SAME,
  greater_than: "is more than",
  at_least: "is at least",
  less_than: "is less than",
  at_most: "is at most",
};
const MOMENT: Tests = {
  at_least: "is from",
  at_most: "is up to",
  greater_than: "is after",
  less_than: "is before",
  ...SAME,
};
const TYPES: Record<string, { tests: Tests; schema: Json }> = {
  integer: { tests: NUMBER, schema: { type: "integer" } },
  decimal: { tests: NUMBER, schema: { type: "number" } },
  date: { tests: { ...SAME, ...MOMENT }, schema: { type: "string", format: "date" } },
  datetime: { tests: MOMENT, schema: { type: "string", format: "date-time" } },
  boolean: { tests: SAME, schema: { type: "boolean", enum: [true, false] } },
};

function waysOf(field: Field | undefined) {
  if (field?.options.length) return { tests: SAME, schema: { enum: field.options } };
  return TYPES[field?.type ?? ""] ?? { tests: TEXT, schema: { type: "string" } };
}

export function filterInWords(layout: Layout, { field: name, test, value }: Filter): string {
  const field = layout.fields.find((it) => it.name === name);
  const words = { ...TEXT, ...NUMBER, ...EMPTY, ...waysOf(field).tests }[test];
  const shown = shownAs(field?.type === "boolean" && value ? value === "true" : value);
  return [labelOf(name), words, shown].filter(Boolean).join(" ");
}

type Props = { layout: Layout; onAdd: (filter: Filter) => void };

export function AddFilter({ layout, onAdd }: Props) {
  const [opened, setOpened] = useState(false);
  const add = (filter: Filter) => {
    setOpened(false);
    onAdd(filter);
  };
  return (
    <Popover
      opened={opened}
      onChange={setOpened}
      position="bottom-start"
      width={280}
      shadow="md"
      trapFocus
      returnFocus
    >
      <Popover.Target>
        <Button
          variant="default"
          leftSection={<ListFilter size={15} />}
          onClick={() => setOpened(!opened)}
        >
          Filter
        </Button>
      </Popover.Target>
      <Popover.Dropdown>
        <FilterForm layout={layout} onAdd={add} />
      </Popover.Dropdown>
    </Popover>
  );
}

function FilterForm({ layout, onAdd }: Props) {
  const fields = layout.fields.filter(({ type }) => type !== "json" && type !== "binary");
  const [name, setName] = useState(fields[0]?.name ?? "");
  const [chosen, setChosen] = useState("");
  const [given, setGiven] = useState<Json>({});
  const ways = waysOf(fields.find((it) => it.name === name));
  const tests = { ...ways.tests, ...EMPTY };
  const test = (chosen in tests ? chosen : Object.keys(tests)[0]) as Filter["test"];
  const needsValue = !(test in EMPTY);
  return (
    <form
      onSubmit={(event) => {
        event.preventDefault();
        onAdd({ field: name, test, ...(needsValue && { value: textOf(given.value) }) });
      }}
    >
      <Stack gap="sm">
        <NativeSelect
          label="Field"
          data={fields.map((it) => ({ value: it.name, label: labelOf(it.name) }))}
          value={name}
          onChange={({ target }) => {
            setName(target.value);
            setGiven({});
          }}
        />
        <NativeSelect
          label="Test"
          data={Object.entries(tests).map(([value, label]) => ({ value, label }))}
          value={test}
          onChange={({ target }) => setChosen(target.value)}
        />
        {needsValue && (
          <InputFields
            schema={{ properties: { value: ways.schema }, required: ["value"] }}
            value={given}
            onChange={setGiven}
          />
        )}
        <Button type="submit">Apply</Button>
      </Stack>
    </form>
  );
}
