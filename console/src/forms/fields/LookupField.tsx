import { Combobox, Loader, TextInput, useCombobox } from "@mantine/core";
import { useDebouncedValue } from "@mantine/hooks";
import { keepPreviousData, useQuery, useQueryClient } from "@tanstack/react-query";
import { Check, Search } from "lucide-react";
import { use, useState } from "react";
import { textOf } from "@/ui/words";
import { type Holder, Lookups, matchesQuery } from "./lookups";
import { common, type FieldProps } from "./props";

const PAUSE_MS = 150;

/** Its value is the chosen record's key. Text for which none was chosen is left to the run. */
export function LookupField(props: FieldProps) {
  const { schema, path, label, value, onChange } = props;
  const holder = use(Lookups).holder as Holder;
  const queries = useQueryClient();
  const combobox = useCombobox({ onDropdownClose: () => combobox.resetSelectedOption() });
  const [typed, setTyped] = useState<string>();
  const isTyping = typed === textOf(value);
  const record = useRecord(holder, path, isTyping ? "" : textOf(value));
  const [settled] = useDebouncedValue(typed?.trim() ?? "", PAUSE_MS);
  const matches = useQuery({
    ...matchesQuery(holder, path, settled),
    enabled: settled !== "",
    placeholderData: keepPreviousData,
  });
  const isSearching = matches.isFetching || settled !== (typed?.trim() ?? "");

  const choose = (position: string) => {
    const chosen = matches.data?.[Number(position)];
    if (!chosen) return;
    queries.setQueryData(matchesQuery(holder, path, textOf(chosen.key), true).queryKey, [chosen]);
    setTyped(undefined);
    onChange(chosen.key);
    combobox.closeDropdown();
  };
  const search = (text: string) => {
    setTyped(text);
    combobox.resetSelectedOption();
    if (text.trim()) combobox.openDropdown();
    else combobox.closeDropdown();
  };
  const isKey = typeof value !== "string" || record;
  return (
    <Combobox store={combobox} onOptionSubmit={choose} shadow="md">
      <Combobox.Target withExpandedAttribute>
        <TextInput
          {...common(props)}
          placeholder={textOf(schema.default) || "Type to search"}
          leftSection={record ? <Check size={15} /> : <Search size={15} />}
          rightSection={isTyping && isSearching ? <Loader size={14} /> : <span />}
          value={record?.label ?? textOf(value)}
          onChange={({ target }) => {
            search(target.value);
            onChange(target.value || undefined);
          }}
          onFocus={({ target }) => (isKey ? target.select() : search(target.value))}
          // In an open list, Enter must not send the form.
          onKeyDown={(event) =>
            event.key === "Enter" && combobox.dropdownOpened && event.preventDefault()
          }
          onBlur={() => {
            setTyped(undefined);
            combobox.closeDropdown();
          }}
        />
      </Combobox.Target>
      <Combobox.Dropdown>
        <Combobox.Options aria-label={`Matches for ${label}`} hidden={!matches.data?.length}>
          {matches.data?.map((match, position) => (
            <Combobox.Option key={textOf(match.key)} value={String(position)}>
              {match.label}
            </Combobox.Option>
          ))}
        </Combobox.Options>
        {!matches.data?.length && (
          <Combobox.Empty role="status">
            {matches.error?.message ?? (isSearching ? "Searching…" : "Nothing matches.")}
          </Combobox.Empty>
        )}
      </Combobox.Dropdown>
    </Combobox>
  );
}

/** The record whose key the text is. */
function useRecord(holder: Holder, path: string, key: string) {
  const exact = useQuery({ ...matchesQuery(holder, path, key, true), enabled: key !== "" });
  return exact.data?.find((match) => textOf(match.key) === key);
}
