import { Button, Combobox, Stack, useCombobox } from "@mantine/core";
import { useState } from "react";
import { isObject } from "@/api/json";
import { labelOf } from "@/ui/words";
import type { Draft, Path } from "../draft";
import { firstSentence } from "../Prose";
import { valueAt } from "../values";
import { Field } from "./Field";
import { problemsWithin } from "./Frame";
import { Described } from "./offering";
import { ADD_BUTTON, focusWithin, SmallButton } from "./parts";
import { resolved, type Schema } from "./schema";

type Props = {
  schema: Schema;
  root: Schema;
  path: Path;
  draft: Draft;
  /** Keys that are shown while they are not set. */
  usual?: string[];
};

const FEW_KEYS = 4;
/** Every action has these, so a kind's own keys are offered before them. */
const SHARED = ["examples", "before", "outputs", "approval", "share", "link"];

/** The keys that are set or required. The others wait in a list. */
export function ObjectFields({ schema, root, path, draft, usual }: Props) {
  const value = valueAt(draft.value, path);
  const properties = schema.properties ?? {};
  const known = Object.keys(properties).filter((key) => path.length || key !== "kind");
  const required = known.filter((key) => schema.required?.includes(key));
  const written = Object.keys(isObject(value) ? value : {}).filter(
    (it) => path.length || it !== "kind",
  );
  const faulted = problemsWithin(draft, path).map((each) => `${each.path[path.length]}`);
  const opening = usual ?? (known.length <= FEW_KEYS ? known : ["type", "description"]);
  // A field keeps its place while it is typed into, and while it is empty.
  const [shown, setShown] = useState(() => {
    const first = path.length ? required : ["name", "description"];
    const offered = opening.filter((key) => known.includes(key) && (usual || !written.length));
    return [...new Set([...first, ...written, ...required, ...offered])];
  });
  const [newest, setNewest] = useState<string>();
  const due = [...written, ...faulted.filter((key) => known.includes(key))];
  if (due.some((key) => !shown.includes(key))) setShown([...new Set([...shown, ...due])]);
  const remove = (key: string) => {
    draft.set([...path, key], undefined);
    setShown(shown.filter((each) => each !== key));
  };
  const fieldOf = (key: string) => {
    const [label, isRequired] = [labelOf(key), required.includes(key)];
    const own = known.includes(key) ? properties[key] : undefined;
    return (
      <div key={key} ref={key === newest ? focusWithin : undefined}>
        <Field
          {...{ root, draft, label }}
          schema={{ description: own && resolved(own, root).description, ...own }}
          path={[...path, key]}
          required={isRequired}
          actions={
            !isRequired && <SmallButton label={`Remove ${label}`} onClick={() => remove(key)} />
          }
        />
      </div>
    );
  };
  const add = (key: string) => {
    setShown([...shown, key]);
    setNewest(key);
  };
  const rest = known.filter((key) => !shown.includes(key));
  rest.sort((a, b) => Number(SHARED.includes(a)) - Number(SHARED.includes(b)));
  return (
    <Stack gap={path.length ? "sm" : "md"}>
      {shown.filter((key) => known.includes(key) || written.includes(key)).map(fieldOf)}
      {rest.length > 0 && <MoreSettings keys={rest} properties={properties} add={add} />}
    </Stack>
  );
}

type MoreProps = { keys: string[]; properties: Record<string, Schema>; add: (key: string) => void };

function MoreSettings({ keys, properties, add }: MoreProps) {
  const [search, setSearch] = useState("");
  const list = useCombobox({
    onDropdownOpen: () => list.focusSearchInput(),
    onDropdownClose: () => setSearch(""),
  });
  const holds = (text = "") => text.toLowerCase().includes(search.trim().toLowerCase());
  const named = keys.filter((key) => holds(`${key} ${labelOf(key)}`));
  const found = [
    ...new Set([...named, ...keys.filter((it) => holds(properties[it]?.description))]),
  ];
  const choose = (key: string) => {
    list.closeDropdown();
    add(key);
  };
  return (
    <Combobox
      store={list}
      width={340}
      position="bottom-start"
      shadow="md"
      keepMounted={false}
      onOptionSubmit={choose}
    >
      <Combobox.Target targetType="button" withAriaAttributes={false}>
        <Button {...ADD_BUTTON} aria-haspopup="listbox" onClick={() => list.toggleDropdown()}>
          Add a setting
        </Button>
      </Combobox.Target>
      <Combobox.Dropdown>
        <Combobox.Search
          aria-label="Find a setting"
          placeholder="Find a setting"
          value={search}
          onChange={(event) => {
            setSearch(event.currentTarget.value);
            requestAnimationFrame(list.selectFirstOption);
          }}
          onKeyDown={(event) => event.key === "Escape" && list.focusTarget()}
        />
        <Combobox.Options mah={300} style={{ overflowY: "auto" }} aria-label="Settings">
          {found.map((key) => (
            <Combobox.Option key={key} value={key}>
              <Described name={labelOf(key)} about={firstSentence(properties[key]?.description)} />
            </Combobox.Option>
          ))}
          {!found.length && <Combobox.Empty>There is no such setting</Combobox.Empty>}
        </Combobox.Options>
      </Combobox.Dropdown>
    </Combobox>
  );
}
