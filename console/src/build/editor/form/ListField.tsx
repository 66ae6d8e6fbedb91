import { Anchor, MultiSelect, TagsInput } from "@mantine/core";
import { ArrowDown, ArrowUp } from "lucide-react";
import { useState } from "react";
import { textOf } from "@/ui/words";
import { listOf, valueAt } from "../values";
import { Field, type FieldProps } from "./Field";
import { captionOf, Frame, Placed, problemsWithin } from "./Frame";
import { useOffers } from "./names";
import { offering } from "./offering";
import { AddButton, Card, emptied, focusWithin, SmallButton } from "./parts";
import { formFor, formsOf, type Schema, startOf } from "./schema";

type Props = FieldProps & { items: Schema };

/** Names are picked into one field. All else has a row for each entry. */
export function ListField(props: Props) {
  const { items, root, path, draft } = props;
  const [wantsRows, setWantsRows] = useState(false);
  const offers = useOffers(draft, path);
  const entries = listOf(valueAt(draft.value, path));
  const [form, ...otherForms] = formsOf(items, root);
  const choices = form?.type === "scalar" && !form.types.length ? form.choices.map(textOf) : null;
  const names = entries.filter((each) => typeof each === "string");
  const areNames = form?.type === "scalar" && new Set(names).size === entries.length;
  if (wantsRows || !areNames || !(choices || offers)) return <Rows {...props} />;
  const problems = problemsWithin(draft, path);
  const shared = {
    ...captionOf(props, problems),
    value: names,
    onChange: (next: string[]) => draft.set(path, next.length ? next : emptied(props, [])),
  };
  const usual = listOf(props.schema.default).join(", ");
  const placeholder = names.length ? "Add" : usual || "Choose";
  return (
    <Placed field={props} problems={problems}>
      {choices ? (
        <MultiSelect {...shared} placeholder={placeholder} data={choices} hidePickedOptions />
      ) : (
        <TagsInput
          {...shared}
          {...offering(offers ?? [])}
          placeholder={placeholder}
          splitChars={[]}
          isDuplicate={(name) => names.includes(name)}
        />
      )}
      {otherForms.length > 0 && names.length > 0 && (
        <Anchor component="button" type="button" size="xs" onClick={() => setWantsRows(true)}>
          Order and details
        </Anchor>
      )}
    </Placed>
  );
}

function Rows(props: Props) {
  const { items, root, label, path, draft } = props;
  const value = valueAt(draft.value, path);
  const entries = listOf(value);
  const forms = formsOf(items, root);
  // What a row remembers, such as being open, follows it when it moves.
  const [known, setKeys] = useState<number[]>([]);
  const keys = entries.map((_, at) => known[at] ?? Math.max(-1, ...known) + 1 + at);
  const [newest, setNewest] = useState<number>();
  // A name that has just been given details opens for them.
  const [firstSeen] = useState(entries);
  const add = () => {
    const key = Math.max(-1, ...keys) + 1;
    setKeys([...keys, key]);
    setNewest(key);
    draft.insert(path, entries.length, startOf(formFor(forms, entries.at(-1))));
  };
  const move = (from: number, to: number) => {
    setKeys(keys.toSpliced(from, 1).toSpliced(to, 0, ...keys.slice(from, from + 1)));
    draft.move(path, from, to);
  };
  const remove = (at: number) => {
    setKeys(keys.toSpliced(at, 1));
    if (entries.length > 1) draft.set([...path, at], undefined);
    else draft.set(path, emptied(props, []));
  };
  const rowOf = (entry: unknown, at: number) => {
    const name = `${label} ${at + 1}`;
    const actions = (
      <>
        {entries.length > 1 && <Movers {...{ name, at, move }} count={entries.length} />}
        <SmallButton label={`Remove ${name}`} onClick={() => remove(at)} />
      </>
    );
    const place = Array.isArray(value) ? [...path, at] : path;
    const row = { schema: items, root, draft, label: name, path: place, isEntry: true, actions };
    const isNew = keys[at] === newest;
    const isFolded = ["object", "map"].includes(formFor(forms, entry).type);
    return (
      <div key={keys[at]} ref={isNew ? focusWithin : undefined}>
        {isFolded ? (
          <Card {...row} startsOpen={isNew || typeof firstSeen[at] === "string"} />
        ) : (
          <Field {...row} />
        )}
      </div>
    );
  };
  return (
    <Frame {...props} isOneEntry={entries.length > 0 && !Array.isArray(value)}>
      {entries.map(rowOf)}
      <AddButton to={label} onClick={add} />
    </Frame>
  );
}

type MoversProps = {
  name: string;
  at: number;
  count: number;
  move: (from: number, to: number) => void;
};

function Movers({ name, at, count, move }: MoversProps) {
  return (
    <>
      <SmallButton
        label={`Move ${name} up`}
        icon={ArrowUp}
        disabled={at === 0}
        onClick={() => move(at, at - 1)}
      />
      <SmallButton
        label={`Move ${name} down`}
        icon={ArrowDown}
        disabled={at === count - 1}
        onClick={() => move(at, at + 1)}
      />
    </>
  );
}
