/** Reads a JSON Schema into the few forms that a field can take. */
import { isObject } from "@/api/json";
import { same } from "../values";

export type Schema = {
  $ref?: string;
  $defs?: Record<string, Schema>;
  anyOf?: Schema[];
  oneOf?: Schema[];
  type?: string;
  description?: string;
  default?: unknown;
  enum?: unknown[];
  const?: unknown;
  items?: Schema;
  properties?: Record<string, Schema>;
  required?: string[];
  additionalProperties?: Schema | boolean;
  /** It limits something, so that emptying it by mistake must not take it out. */
  "x-needs-a-value"?: boolean;
};

export type Scalar = { type: "scalar"; choices: unknown[]; types: string[] };
export type Form =
  | Scalar
  | { type: "list"; items: Schema; alone: boolean }
  | { type: "object"; schema: Schema }
  | { type: "map"; values: Schema }
  | { type: "any" };

const SCALARS = ["string", "integer", "number", "boolean"];

export function resolved(schema: Schema, root: Schema): Schema {
  const { $ref, ...own } = schema;
  if (!$ref) return schema;
  return { ...($ref === "#" ? root : root.$defs?.[$ref.replace("#/$defs/", "")]), ...own };
}

function alternatives(schema: Schema, root: Schema): Schema[] {
  const found = resolved(schema, root);
  const parts = found.anyOf ?? found.oneOf;
  if (parts) return parts.flatMap((each) => alternatives(each, root));
  return found.type === "null" ? [] : [found];
}

function choicesOf(schema: Schema): unknown[] | undefined {
  return schema.enum ?? ("const" in schema ? [schema.const] : undefined);
}

export function formsOf(schema: Schema, root: Schema): Form[] {
  const all = alternatives(schema, root);
  const list = all.find((each) => each.type === "array");
  const entries = list ? alternatives(list.items ?? {}, root) : [];
  const others = all.filter((it) => it !== list && !entries.some((entry) => same(entry, it)));
  const scalars = others.filter((each) => choicesOf(each) || SCALARS.includes(each.type ?? ""));
  const forms = others.filter((each) => !scalars.includes(each)).map(containerForm);
  forms.sort((a, b) => Number(b.type === "object") - Number(a.type === "object"));
  if (list) {
    forms.unshift({ type: "list", items: list.items ?? {}, alone: others.length < all.length - 1 });
  }
  if (scalars.length) {
    const choices = scalars.flatMap((each) => choicesOf(each) ?? []);
    const types = scalars.filter((each) => !choicesOf(each)).map((each) => each.type ?? "");
    forms.unshift({ type: "scalar", choices, types });
  }
  return forms.length ? forms : [{ type: "any" }];
}

function containerForm(schema: Schema): Form {
  if (schema.properties) return { type: "object", schema };
  if (schema.type !== "object") return { type: "any" };
  const values = schema.additionalProperties;
  return { type: "map", values: isObject(values) ? values : {} };
}

/** The form that shows this value. One that suits none is shown as it is, to be mended. */
export function formFor(forms: Form[], value: unknown): Form {
  const isSet = value !== undefined && value !== null;
  const suits = (form: Form) => {
    if (!isSet || form.type === "any") return true;
    if (form.type === "list") return form.alone || Array.isArray(value);
    if (form.type === "scalar") return typeof value !== "object";
    if (!isObject(value)) return false;
    const isAKnownKey = (key: string) =>
      form.type === "map" || key in (form.schema.properties ?? {});
    const hasRival = forms.some((each) => each.type === "map");
    return !hasRival || Object.keys(value).every(isAKnownKey);
  };
  return forms.find(suits) ?? { type: "any" };
}

/** What a new entry starts as, or a value that takes another form. */
export function startOf(form: Form, from?: unknown): unknown {
  const text = [from, ...(isObject(from) ? Object.values(from) : [])].find(
    (each) => typeof each === "string" && each,
  );
  if (form.type === "list") return [];
  if (form.type === "map") return {};
  if (form.type === "object") {
    const main = form.schema.required?.[0];
    return main && text ? { [main]: text } : {};
  }
  if (form.type === "any" || form.types.includes("string")) return text ?? "";
  return form.choices[0] ?? (form.types.includes("boolean") ? false : 0);
}
