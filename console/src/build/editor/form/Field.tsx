import { ActionIcon, Menu } from "@mantine/core";
import { Shapes } from "lucide-react";
import type { ReactNode } from "react";
import type { Draft, Path } from "../draft";
import { valueAt } from "../values";
import { Frame } from "./Frame";
import { ListField } from "./ListField";
import { MapField } from "./MapField";
import { ObjectFields } from "./ObjectFields";
import { ScalarField } from "./ScalarField";
import { type Form, formFor, formsOf, type Schema, startOf } from "./schema";

export type FieldProps = {
  schema: Schema;
  root: Schema;
  label: string;
  path: Path;
  draft: Draft;
  required?: boolean;
  /** An entry of a list or a map: it shows no label, and stays when it is emptied. */
  isEntry?: boolean;
  /** Its buttons, such as the one that removes it. */
  actions?: ReactNode;
};

const FORM_NAMES = {
  scalar: "One value",
  list: "A list",
  object: "With details",
  map: "Names with values",
  any: "Any value",
};

export function Field(given: FieldProps) {
  const { schema, root, path, draft } = given;
  const forms = formsOf(schema, root);
  const form = formFor(forms, valueAt(draft.value, path));
  const actions = (forms.length > 1 || given.actions) && (
    <>
      {forms.length > 1 && <FormMenu {...given} forms={forms} form={form} />}
      {given.actions}
    </>
  );
  const props = { ...given, actions };
  if (form.type === "list") return <ListField {...props} items={form.items} />;
  if (form.type === "map") return <MapField {...props} values={form.values} />;
  if (form.type !== "object") return <ScalarField {...props} form={form} />;
  return (
    <Frame {...props} indented>
      <ObjectFields schema={form.schema} root={root} path={path} draft={draft} />
    </Frame>
  );
}

function FormMenu({ forms, form, label, path, draft }: FieldProps & { forms: Form[]; form: Form }) {
  return (
    <Menu position="bottom-end">
      <Menu.Target>
        <ActionIcon
          variant="subtle"
          color="gray"
          aria-label={`Form of ${label}`}
          title="Other forms"
        >
          <Shapes size={14} />
        </ActionIcon>
      </Menu.Target>
      <Menu.Dropdown>
        <Menu.Label>Write it as</Menu.Label>
        {forms.map((each) => (
          <Menu.Item
            key={each.type}
            disabled={each === form}
            onClick={() => draft.set(path, startOf(each, valueAt(draft.value, path)))}
          >
            {FORM_NAMES[each.type]}
          </Menu.Item>
        ))}
      </Menu.Dropdown>
    </Menu>
  );
}
