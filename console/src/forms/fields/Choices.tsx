import { Checkbox, Group, NativeSelect } from "@mantine/core";
import { textOf } from "@/ui/words";
import { common, type FieldProps } from "./props";
import { isBlank } from "./schema";

/** A box that is not ticked cannot tell "no" from "not said", so an optional one is a list. */
export function BooleanField(props: FieldProps) {
  const { schema, label, value, required, onChange } = props;
  if (!required && isBlank(schema.default)) {
    const said = isBlank(value) ? undefined : isTrue(value);
    return <OptionField {...props} value={said} schema={{ ...schema, enum: [true, false] }} />;
  }
  return (
    <Checkbox
      {...common(props)}
      label={label}
      required={false}
      checked={isTrue(value ?? schema.default)}
      onChange={({ target }) => onChange(target.checked)}
    />
  );
}

export function isTrue(value: unknown): boolean {
  return /^(true|yes|1)$/i.test(textOf(value).trim());
}

export function OptionField(props: FieldProps) {
  const { schema, required, onChange } = props;
  const value = isBlank(props.value) ? schema.default : props.value;
  const options = withChosen(schema.enum, isBlank(value) ? [] : [value]);
  const none = isBlank(schema.default) ? [{ value: "", label: required ? "Choose…" : "" }] : [];
  return (
    <NativeSelect
      {...common(props)}
      data={[...none, ...options.map((it) => ({ value: textOf(it), label: optionLabel(it) }))]}
      value={textOf(value)}
      onChange={({ target }) => onChange(options.find((it) => textOf(it) === target.value))}
    />
  );
}

export function SeveralField(props: FieldProps) {
  const { schema, value, required, onChange } = props;
  const chosen = [value ?? schema.default ?? []].flat();
  const options = withChosen(schema.items?.enum, chosen);
  const change = (texts: string[]) => {
    const now = options.filter((option) => texts.includes(textOf(option)));
    onChange(now.length || required || schema.default ? now : undefined);
  };
  return (
    <Checkbox.Group
      {...common(props)}
      required={false}
      value={chosen.map(textOf)}
      onChange={change}
    >
      <Group mt={6} gap="xs" style={{ columnGap: "1.25rem" }}>
        {options.map((option) => (
          <Checkbox key={textOf(option)} value={textOf(option)} label={optionLabel(option)} />
        ))}
      </Group>
    </Checkbox.Group>
  );
}

/** A value from elsewhere that is no option still shows, so that nothing is sent unseen. */
function withChosen(options: unknown[] = [], chosen: unknown[]): unknown[] {
  const all = [...chosen, ...options].filter((option) => !isBlank(option));
  const byText = new Map(all.map((option) => [textOf(option), option]));
  const order = new Set([...options, ...chosen].map(textOf));
  return [...order].filter((text) => byText.has(text)).map((text) => byText.get(text));
}

function optionLabel(option: unknown): string {
  if (typeof option === "boolean") return option ? "Yes" : "No";
  return textOf(option);
}
