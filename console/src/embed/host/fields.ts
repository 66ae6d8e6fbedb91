/** Reads and writes the host page's own fields. */

export type Access = { get: () => unknown; set: (value: unknown) => void; elements?: Element[] };
/** A selector, an element, or functions for a widget of the page's own. */
export type FieldSource = string | Element | Access;

type Control = HTMLInputElement | HTMLTextAreaElement | HTMLSelectElement;

const NEVER_BY_NAME = "[type=password], [type=hidden], [type=file]";

export function fieldAccess(name: string, source: FieldSource | undefined, within: ParentNode) {
  if (typeof source === "object" && !(source instanceof Element)) return source;
  const byName = `:is(input, textarea, select)[name="${CSS.escape(name)}"]:not(${NEVER_BY_NAME})`;
  const found = source instanceof Element ? [source] : within.querySelectorAll(source ?? byName);
  const controls = [...found] as Control[];
  if (!controls.length) return undefined;
  return {
    elements: controls,
    get: () => read(controls),
    set: (value: unknown) => write(controls, value),
  } satisfies Access;
}

function isTickable(control: Control): control is HTMLInputElement {
  return control.type === "checkbox" || control.type === "radio";
}

function read(controls: Control[]): unknown {
  const [first] = controls as [Control];
  if (first instanceof HTMLSelectElement && first.multiple) {
    return [...first.selectedOptions].map((option) => option.value);
  }
  if (!isTickable(first)) return first.value || null;
  if (first.type === "checkbox" && controls.length === 1) return first.checked;
  const ticked = controls.filter((it) => isTickable(it) && it.checked).map((it) => it.value);
  return first.type === "radio" ? (ticked[0] ?? null) : ticked;
}

function write(controls: Control[], value: unknown) {
  const texts = [value ?? []].flat().map(String);
  const isOneBox = controls.length === 1 && controls[0]?.type === "checkbox";
  for (const control of isTickable(controls[0] as Control) ? controls : controls.slice(0, 1)) {
    if (isTickable(control)) {
      assign(control, "checked", isOneBox ? value === true : texts.includes(control.value));
      control.dispatchEvent(new Event("click", { bubbles: true }));
    } else if (control instanceof HTMLSelectElement) {
      for (const option of control.options) option.selected = texts.includes(option.value);
    } else {
      const isStructured = typeof value === "object" && value !== null;
      assign(control, "value", isStructured ? JSON.stringify(value) : (texts[0] ?? ""));
    }
    control.dispatchEvent(new Event("input", { bubbles: true }));
    control.dispatchEvent(new Event("change", { bubbles: true }));
  }
}

/** Past the element's own setter, through which React would take the change for its own. */
function assign(control: Control, property: string, value: unknown) {
  Reflect.set(Object.getPrototypeOf(control), property, value, control);
}
