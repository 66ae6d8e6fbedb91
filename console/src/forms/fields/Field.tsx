import { ActionIcon, Box, Button, Group, Input, Stack } from "@mantine/core";
import { Plus, X } from "lucide-react";
import { type ComponentType, type ReactNode, use, useRef } from "react";
import { flushSync } from "react-dom";
import type { Json } from "@/api/client";
import { labelOf } from "@/ui/words";
import { BooleanField, OptionField, SeveralField } from "./Choices";
import { FileField, RecordOrFile } from "./FileField";
import { FreeField } from "./FreeField";
import classes from "./fields.module.css";
import { LookupField } from "./LookupField";
import { Lookups } from "./lookups";
import type { FieldProps } from "./props";
import { MomentField, NumberField, TextField } from "./Scalars";
import { asObject, type Control, completed, controlOf, type Schema, simplified } from "./schema";

const CONTROLS: Record<Control, ComponentType<FieldProps>> = {
  options: OptionField,
  several: SeveralField,
  list: ListField,
  object: ObjectField,
  file: FileField,
  boolean: BooleanField,
  number: NumberField,
  moment: MomentField,
  text: TextField,
  free: FreeField,
};
const WIDE: Control[] = ["several", "list", "object", "free"];

function Field(props: FieldProps) {
  const schema = simplified(props.schema);
  const control = controlOf(schema);
  const hasLookup = use(Lookups).paths.includes(props.path);
  const searched = control === "file" ? RecordOrFile : control !== "list" && LookupField;
  const Shown = (hasLookup && searched) || CONTROLS[control];
  return (
    <Box miw={0} flex={1} className={WIDE.includes(control) || schema.lines ? classes.wide : ""}>
      <Shown {...props} schema={schema} />
      {props.note}
    </Box>
  );
}

type FieldsProps = {
  schema: Schema;
  within?: string;
  value: Json;
  onChange: (value: Json) => void;
  disabled?: boolean;
  across?: boolean;
  notes?: Record<string, ReactNode>;
};

export function Fields({ schema, within, value, onChange, disabled, across, notes }: FieldsProps) {
  const set = (name: string, now: unknown) => {
    const { [name]: _, ...others } = value;
    onChange(now === undefined ? others : { ...value, [name]: now });
  };
  return (
    <div className={across ? classes.across : classes.fields}>
      {Object.entries(schema.properties ?? {}).map(([name, of]) => (
        <Field
          key={name}
          schema={of}
          path={within ? `${within}.${name}` : name}
          label={of.title ?? labelOf(name)}
          required={schema.required?.includes(name) ?? false}
          disabled={disabled}
          note={notes?.[name]}
          value={Object.hasOwn(value, name) ? value[name] : undefined}
          onChange={(now) => set(name, now)}
        />
      ))}
    </div>
  );
}

/** An optional object needs its own fields only once one of them is filled in. */
function ObjectField(props: FieldProps) {
  const { schema, path, required, disabled, onChange } = props;
  const value = props.value ?? schema.default;
  const isEmpty = (now: Json) => Object.values(now).every((each) => each === false);
  return (
    <Titled {...props}>
      <div className={props.isEntry ? undefined : classes.card}>
        <Fields
          across
          schema={required || value ? schema : { ...schema, required: [] }}
          within={path}
          disabled={disabled || schema.readOnly}
          value={asObject(value)}
          onChange={(now) => onChange(!required && isEmpty(now) ? undefined : now)}
        />
      </div>
    </Titled>
  );
}

function ListField(props: FieldProps) {
  const { schema, path, label, required, onChange } = props;
  const disabled = props.disabled || schema.readOnly;
  const value = props.value ?? schema.default ?? [];
  const entries: unknown[] = Array.isArray(value) ? value : [value];
  const items = schema.items ?? {};
  const areCards = controlOf(simplified(items)) === "object";
  const list = useRef<HTMLDivElement>(null);
  const adding = useRef<HTMLButtonElement>(null);
  const add = () => {
    flushSync(() => onChange([...entries, completed(items, undefined)]));
    const added = list.current?.children[entries.length];
    added?.querySelector<HTMLElement>("input, textarea, select")?.focus();
  };
  const remove = (at: number) => {
    const left = entries.toSpliced(at, 1);
    onChange(left.length || required || schema.default ? left : undefined);
    adding.current?.focus();
  };
  return (
    <Titled {...props}>
      <Stack gap="xs" ref={list}>
        {entries.map((entry, at) => (
          <Group key={at} gap={6} wrap="nowrap" className={areCards ? classes.card : undefined}>
            <Field
              isEntry
              required
              schema={items}
              path={path}
              label={`${label} ${at + 1}`}
              disabled={disabled}
              value={entry}
              onChange={(now) => onChange(entries.with(at, now))}
            />
            <ActionIcon
              variant="subtle"
              color="gray"
              aria-label={`Remove ${label} ${at + 1}`}
              disabled={disabled}
              onClick={() => remove(at)}
            >
              <X size={16} />
            </ActionIcon>
          </Group>
        ))}
        <Button
          ref={adding}
          size="xs"
          variant="default"
          w="fit-content"
          leftSection={<Plus size={14} />}
          aria-label={`Add to ${label}`}
          disabled={disabled}
          onClick={add}
        >
          Add
        </Button>
      </Stack>
    </Titled>
  );
}

function Titled({ schema, label, isEntry, children }: FieldProps & { children: ReactNode }) {
  return (
    <fieldset className={classes.group} aria-label={isEntry ? label : undefined}>
      {!isEntry && (
        <>
          <legend>
            <Input.Label labelElement="div">{label}</Input.Label>
          </legend>
          {schema.description && <Input.Description>{schema.description}</Input.Description>}
        </>
      )}
      <Box mt={isEntry ? 0 : 5}>{children}</Box>
    </fieldset>
  );
}
