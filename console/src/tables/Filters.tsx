import { CloseButton, Group, TextInput } from "@mantine/core";
import { useDebouncedCallback } from "@mantine/hooks";
import { Search } from "lucide-react";
import { useEffect, useState } from "react";
import type { Shapes } from "@/api/client";
import { labelOf } from "@/ui/words";
import type { TableProps } from "./Browser";
import { AddFilter, filterInWords } from "./FilterForm";
import classes from "./Tables.module.css";

export function Filters({ given, ...props }: TableProps & { given: Shapes["TableInput"][] }) {
  const { layout, view, change } = props;
  const inputs = given.map(({ name, value }) => `${labelOf(name)} ${value}`).join(", ");
  return (
    <Group gap="xs">
      <SearchBox {...props} />
      <AddFilter layout={layout} onAdd={(filter) => change({ where: [...view.where, filter] })} />
      {view.action && (
        <Chip
          text={[labelOf(view.action), inputs].filter(Boolean).join(": ")}
          onRemove={() => change({ action: null, input: null })}
        />
      )}
      {view.where.map((filter, at) => (
        <Chip
          key={at}
          text={filterInWords(layout, filter)}
          onRemove={() => change({ where: view.where.toSpliced(at, 1) })}
        />
      ))}
    </Group>
  );
}

function SearchBox({ view, change }: TableProps) {
  const [typed, setTyped] = useState(view.search);
  const search = useDebouncedCallback(
    (search: string) => change({ search }, { replace: true }),
    250,
  );
  useEffect(() => setTyped(view.search), [view.search]);
  return (
    <TextInput
      type="search"
      aria-label="Search the records"
      placeholder="Search"
      leftSection={<Search size={15} />}
      maxLength={200}
      flex="1 1 10rem"
      maw="20rem"
      value={typed}
      onChange={({ target }) => {
        setTyped(target.value);
        search(target.value);
      }}
    />
  );
}

function Chip({ text, onRemove }: { text: string; onRemove: () => void }) {
  return (
    <span className={classes.chip}>
      {text}
      <CloseButton
        size={24}
        iconSize={14}
        c="inherit"
        aria-label={`Remove ${text}`}
        onClick={onRemove}
      />
    </span>
  );
}
