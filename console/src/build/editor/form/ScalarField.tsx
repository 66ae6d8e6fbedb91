import { Autocomplete, Combobox, Input, Select, Switch, Textarea, TextInput } from "@mantine/core";
import { useState } from "react";
import { textOf } from "@/ui/words";
import { same, valueAt } from "../values";
import { numberOrText, read } from "../yaml/read";
import { flowText } from "../yaml/write";
import type { FieldProps } from "./Field";
import classes from "./Form.module.css";
import { captionOf, Placed, problemsWithin } from "./Frame";
import { sortOfText, useOffers } from "./names";
import { offering } from "./offering";
import type { Scalar } from "./schema";

type Props = FieldProps & { form: Scalar | { type: "any" } };
type Caption = ReturnType<typeof captionOf>;

export function ScalarField(props: Props) {
  const { form, schema, path, draft, label } = props;
  const problems = problemsWithin(draft, path);
  const caption = captionOf(props, problems);
  const value = valueAt(draft.value, path);
  const isChoice = form.type === "scalar" && !form.types.length;
  const isSwitch = form.type === "scalar" && same(form.types, ["boolean"]) && !form.choices.length;
  const choices = isChoice ? form.choices : [];
  return (
    <Placed field={props} problems={problems}>
      {isSwitch ? (
        <Input.Wrapper {...caption} aria-label={undefined} labelElement="div">
          <Switch
            my={6}
            aria-label={label}
            checked={(value ?? schema.default) === true}
            onChange={(event) => draft.set(path, event.currentTarget.checked)}
          />
        </Input.Wrapper>
      ) : isChoice ? (
        <Select
          {...caption}
          data={[...new Set([...choices, value].map(textOf))].filter(Boolean)}
          value={textOf(value) || null}
          placeholder={textOf(schema.default) || "Choose"}
          allowDeselect={false}
          onChange={(text) => draft.set(path, choices.find((it) => textOf(it) === text) ?? value)}
        />
      ) : (
        <Typed {...props} caption={caption} />
      )}
    </Placed>
  );
}

/** Any value is text, unless it reads as a number, a truth, a list, a map or quoted text. */
function anyValueOf(text: string): unknown {
  if (!/^([["{]|(true|false|null)$)/.test(text)) return numberOrText(text);
  const found = read(text);
  return found ? found.value : text;
}

function typedValueOf(form: Props["form"], text: string): unknown {
  if (form.type === "any") return anyValueOf(text);
  if (form.types.includes("boolean") && /^(true|false)$/.test(text)) return text === "true";
  return form.types.some((it) => it === "integer" || it === "number") ? numberOrText(text) : text;
}

function shownText(form: Props["form"], value: unknown): string {
  if (form.type === "scalar" || value === undefined) return textOf(value);
  if (typeof value !== "string") return flowText(value);
  return same(anyValueOf(value), value) ? value : JSON.stringify(value);
}

function Typed({
  form,
  schema,
  path,
  draft,
  required,
  isEntry,
  caption,
}: Props & { caption: Caption }) {
  const value = valueAt(draft.value, path);
  const offers = useOffers(draft, path);
  // "1.50" must stay as typed while it stands for 1.5.
  const [typed, setTyped] = useState("");
  const text = typed && same(typedValueOf(form, typed), value) ? typed : shownText(form, value);
  const stays = required || isEntry || schema["x-needs-a-value"];
  const change = (next: string) => {
    setTyped(next);
    draft.set(path, next === "" && !stays ? undefined : typedValueOf(form, next));
  };
  const shared = {
    ...caption,
    value: text,
    placeholder: textOf(schema.default),
    spellCheck: false,
  };
  const isKeyedByNames = isEntry && typeof path.at(-1) === "string";
  const choices = form.type === "scalar" ? form.choices.map((it) => ({ name: textOf(it) })) : [];
  if (form.type === "scalar" && (choices.length || (offers && !isKeyedByNames))) {
    return (
      <Autocomplete
        {...shared}
        {...offering(offers ?? choices)}
        onChange={change}
        rightSection={<Combobox.Chevron />}
        rightSectionPointerEvents="none"
      />
    );
  }
  if (path.at(-1) === "name" || (form.type === "scalar" && !same(form.types, ["string"]))) {
    return <TextInput {...shared} onChange={(event) => change(event.currentTarget.value)} />;
  }
  const { isLong, isCode } = sortOfText(path);
  return (
    <Textarea
      {...shared}
      autosize
      minRows={isLong && !isEntry ? 4 : 1}
      maxRows={24}
      spellCheck={!isCode && form.type === "scalar"}
      classNames={{ input: isCode ? classes.code : undefined }}
      onChange={(event) => change(event.currentTarget.value)}
    />
  );
}
