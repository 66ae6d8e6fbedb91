import type { ToHost, Values } from "../messages";
import { type Access, type FieldSource, fieldAccess } from "./fields";
import { elementOf, type Options, openFrame } from "./frame";

type ButtonOptions = Options & {
  form: string;
  button: string;
  /** Where each field is. By default, it is the control of that name in the nearest form. */
  fields?: Record<string, FieldSource>;
  onFill?: (values: Values) => void;
};
type Fill = { access: Access; before: unknown; after: string };

const FIRST_HEIGHT = 44;
const MARK = "data-deskhand-filled";

export function button(place: string | Element, options: ButtonOptions) {
  const holder = elementOf(place);
  const fills = new Map<string, Fill>();
  const find = (name: string) =>
    fieldAccess(name, options.fields?.[name], holder.closest("form") ?? document);

  const send = (names: string[]) => {
    const missing = names.filter((name) => !find(name));
    const values = Object.fromEntries(names.map((name) => [name, find(name)?.get() ?? null]));
    const message = `This page has no field for ${missing.join(", ")}.`;
    tell(missing.length ? { type: "failed", of: "values", message } : { type: "values", values });
  };
  const fill = (values: Values) => {
    for (const [name, value] of Object.entries(values)) {
      const access = find(name);
      if (!access) continue;
      const { before } = fills.get(name) ?? { before: access.get() };
      fills.delete(name);
      access.set(value);
      fills.set(name, { access, before, after: JSON.stringify(access.get()) });
      mark(access, true);
    }
    options.onFill?.(values);
  };
  const forget = (name: string, { access }: Fill) => {
    fills.delete(name);
    mark(access, false);
  };
  const forgetWhatChanged = () => {
    for (const [name, it] of fills) {
      if (JSON.stringify(it.access.get()) !== it.after) forget(name, it);
    }
    tell({ type: "filled", fields: [...fills.keys()] });
  };
  const undo = () => {
    for (const [name, it] of fills) {
      forget(name, it);
      it.access.set(it.before);
    }
  };
  const hear = (message: ToHost) => {
    if (message.type === "height") fit(frame, message.pixels, message.overhang);
    if (message.type === "values") send(message.fields);
    if (message.type !== "fill" && message.type !== "undo") return;
    forgetWhatChanged();
    if (message.type === "fill") fill(message.values);
    else undo();
    tell({ type: "filled", fields: [...fills.keys()] });
  };

  const shown = { form: options.form, button: options.button };
  const { frame, tell, remove, signal } = openFrame(holder, options, shown, hear);
  frame.title = "AI button";
  fit(frame, FIRST_HEIGHT, 0);
  addEventListener("input", () => fills.size && forgetWhatChanged(), { signal });
  return { remove };
}

function fit(frame: HTMLElement, pixels: number, overhang: number) {
  Object.assign(frame.style, {
    height: `${pixels + overhang}px`,
    marginBottom: `${-overhang}px`,
    position: "relative",
    zIndex: overhang ? 1000 : "auto",
  });
}

function mark({ elements = [] }: Access, isFilled: boolean) {
  for (const element of elements) element.toggleAttribute(MARK, isFilled);
}
