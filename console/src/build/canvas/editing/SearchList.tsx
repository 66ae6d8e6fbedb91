import { Combobox, Group, Text, TextInput, useCombobox } from "@mantine/core";
import { type LucideIcon, Search } from "lucide-react";
import { useEffect, useEffectEvent, useState } from "react";
import { matches } from "@/build/overview/queries";

export type Entry = {
  title: string;
  about?: string;
  /** At the end of its line. */
  tag?: string;
  group?: string;
  icon?: LucideIcon;
  choose: () => void;
};

const MOST_SHOWN = 100;

type Props = { label: string; entries: Entry[]; height: string };

/** A search with its results. Enter takes the first, and the arrow keys another. */
export function SearchList({ label, entries, height }: Props) {
  const [search, setSearch] = useState("");
  const list = useCombobox({ opened: true });
  const hits = entries.filter((it) => matches(search, it.title, it.about ?? "", it.tag ?? ""));
  const named = hits.filter(({ title }) => matches(search, title));
  const found = [...new Set([...named, ...hits])].slice(0, MOST_SHOWN);
  const selectFirst = useEffectEvent((_search: string, _count: number) => list.selectFirstOption());
  useEffect(() => void selectFirst(search, entries.length), [search, entries.length]);
  return (
    <Combobox store={list} onOptionSubmit={(at) => found[Number(at)]?.choose()}>
      <Combobox.EventsTarget withExpandedAttribute>
        <TextInput
          data-autofocus
          aria-label={label}
          placeholder={label}
          leftSection={<Search size={15} />}
          data-mantine-stop-propagation={undefined}
          value={search}
          onChange={(event) => setSearch(event.currentTarget.value)}
        />
      </Combobox.EventsTarget>
      <Combobox.Options mt="xs" mah={height} tabIndex={0} aria-label={label} style={SCROLLING}>
        {[...Map.groupBy(found, ({ group }) => group)].map(([group, own]) => (
          <Combobox.Group key={group ?? ""} label={group}>
            {own.map((entry) => (
              <Combobox.Option key={entry.title} value={`${found.indexOf(entry)}`}>
                <Line {...entry} />
              </Combobox.Option>
            ))}
          </Combobox.Group>
        ))}
        {hits.length > found.length && <Combobox.Empty>Search to find the others</Combobox.Empty>}
      </Combobox.Options>
      {!found.length && <Combobox.Empty>Nothing matches</Combobox.Empty>}
    </Combobox>
  );
}

const SCROLLING = { overflowY: "auto" } as const;

function Line({ icon: Icon, title, about, tag }: Entry) {
  return (
    <Group gap="sm" wrap="nowrap">
      {Icon && <Icon size={17} style={{ flex: "none" }} />}
      <div style={{ flex: 1, minWidth: 0 }}>
        <Text size="sm" fw={about ? 600 : undefined} truncate>
          {title}
        </Text>
        <Text size="xs" opacity={0.85} lineClamp={2}>
          {about}
        </Text>
      </div>
      <Text size="xs" opacity={0.85} flex="none">
        {tag}
      </Text>
    </Group>
  );
}
