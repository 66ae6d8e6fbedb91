import { Autocomplete, Button, Group } from "@mantine/core";
import { useState } from "react";
import { isObject } from "@/api/json";
import { valueAt } from "../values";
import { Field, type FieldProps } from "./Field";
import classes from "./Form.module.css";
import { Frame } from "./Frame";
import { type Offer, useOffers } from "./names";
import { offering } from "./offering";
import { AddButton, Card, emptied, focusWithin, SmallButton } from "./parts";
import { formFor, formsOf, type Schema, startOf } from "./schema";

/** Names that the builder gives, each with a value. */
export function MapField(props: FieldProps & { values: Schema }) {
  const { values, root, label, path, draft } = props;
  const value = valueAt(draft.value, path);
  const names = isObject(value) ? Object.keys(value) : [];
  const offers = useOffers(draft, path)?.filter((each) => !names.includes(each.name));
  const forms = formsOf(values, root);
  const [isAdding, setAdding] = useState(false);
  const [newest, setNewest] = useState<string>();
  const add = (name: string) => {
    draft.set([...path, name], startOf(formFor(forms, undefined)));
    setNewest(name);
    setAdding(false);
  };
  const remove = (name: string) =>
    names.length > 1 ? draft.set([...path, name], undefined) : draft.set(path, emptied(props, {}));
  const rowOf = (name: string, at: number) => {
    const own = [...path, name];
    const actions = <SmallButton label={`Remove ${name}`} onClick={() => remove(name)} />;
    const row = { schema: values, root, draft, label: name, path: own, isEntry: true, actions };
    const title = (
      <Name
        name={name}
        label={`Name ${at + 1} in ${label}`}
        taken={names}
        offers={offers}
        onChange={(next) => draft.rename(own, next)}
      />
    );
    const isFolded = ["object", "map"].includes(formFor(forms, valueAt(value, [name])).type);
    return isFolded ? (
      <div key={at} ref={name === newest ? focusDetails : undefined}>
        <Card {...row} title={title} startsOpen={name === newest} />
      </div>
    ) : (
      <div key={at} className={classes.pair} ref={name === newest ? focusDetails : undefined}>
        {title}
        <Field {...row} />
      </div>
    );
  };
  return (
    <Frame {...props}>
      {names.map(rowOf)}
      {isAdding ? (
        <NewName {...{ label, offers, add }} taken={names} cancel={() => setAdding(false)} />
      ) : (
        <AddButton to={label} onClick={() => setAdding(true)} />
      )}
    </Frame>
  );
}

function focusDetails(row: HTMLElement | null) {
  focusWithin(row?.querySelector(`.${classes.entry}`));
}

type Naming = { label: string; taken: string[]; offers?: Offer[] };

/** A name that is empty or taken is held here, and never reaches the draft. */
function Name(props: Naming & { name: string; onChange: (name: string) => void }) {
  const { name, label, taken, offers = [], onChange } = props;
  const [refused, setRefused] = useState<string>();
  const change = (next: string) => {
    const isFree = next !== "" && (next === name || !taken.includes(next));
    setRefused(isFree ? undefined : next);
    if (isFree) onChange(next);
  };
  return (
    <Autocomplete
      {...offering(offers)}
      className={classes.name}
      aria-label={label}
      value={refused ?? name}
      error={refused ? "That name is taken." : undefined}
      onChange={change}
      onBlur={() => setRefused(undefined)}
      comboboxProps={{ width: 260, position: "bottom-start" }}
    />
  );
}

function NewName(props: Naming & { add: (name: string) => void; cancel: () => void }) {
  const { label, taken, offers = [], add, cancel } = props;
  const [name, setName] = useState("");
  const isTaken = taken.includes(name.trim());
  const submit = () => name.trim() && !isTaken && add(name.trim());
  return (
    <Group gap="xs" align="flex-start" wrap="nowrap" ref={focusWithin}>
      <Autocomplete
        {...offering(offers)}
        flex={1}
        aria-label={`New name in ${label}`}
        placeholder="Its name"
        value={name}
        error={isTaken && "That name is taken."}
        onChange={setName}
        onOptionSubmit={add}
        onKeyDown={({ key, currentTarget }) => {
          if (key === "Escape") cancel();
          if (key === "Enter" && !currentTarget.getAttribute("aria-activedescendant")) submit();
        }}
      />
      <Button variant="default" disabled={!name.trim() || isTaken} onClick={submit}>
        Add
      </Button>
    </Group>
  );
}
