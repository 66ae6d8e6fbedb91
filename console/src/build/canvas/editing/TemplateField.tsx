import { ActionIcon, Popover } from "@mantine/core";
import { Braces } from "lucide-react";
import { useRef, useState } from "react";
import { Field, type FieldProps } from "@/build/editor/form/Field";
import { valueAt } from "@/build/editor/values";
import { Loaded } from "@/ui/states";
import { SearchList } from "./SearchList";
import type { Reach } from "./useReach";

type Props = FieldProps & {
  reach: Reach;
  /** A name joins the text at the caret, as a placeholder or a binding, or is the whole value. */
  takes: "text" | "sql" | "value";
};

/** A field that offers the inputs and the earlier steps' outputs. */
export function TemplateField({ reach, takes, ...field }: Props) {
  const { draft, path, label } = field;
  const holder = useRef<HTMLDivElement>(null);
  const [isOpen, setOpen] = useState(false);
  const input = () => holder.current?.querySelector<HTMLTextAreaElement>("textarea, input");
  const spelt = (name: string) => (takes === "sql" ? `:${name}` : `\${${name}}`);
  const insert = (words: string) => {
    const {
      value = "",
      selectionStart = 0,
      selectionEnd = 0,
    } = (takes !== "value" && input()) || {};
    const before = value.slice(0, selectionStart) + words;
    draft.set(path, before + value.slice(selectionEnd));
    setOpen(false);
    input()?.focus();
    requestAnimationFrame(() => input()?.setSelectionRange(before.length, before.length));
  };
  const entriesOf = (names: NonNullable<Reach["data"]>) =>
    names
      // A binding cannot be quoted.
      .filter((it) => takes !== "sql" || /^[\p{XID_Continue}.]+$/u.test(it.path))
      .map((it) => ({
        title: spelt(it.path),
        tag: it.holds,
        choose: () => insert(spelt(it.path)),
      }));
  const title = `Insert a value in ${label}`;
  const offers = (
    <Popover
      opened={isOpen}
      onChange={setOpen}
      onDismiss={() => input()?.focus()}
      position="bottom-end"
      width={330}
      shadow="md"
      trapFocus
    >
      <Popover.Target>
        <ActionIcon
          variant="subtle"
          aria-label={title}
          title={title}
          onClick={() => setOpen(!isOpen)}
        >
          <Braces size={14} />
        </ActionIcon>
      </Popover.Target>
      <Popover.Dropdown p="xs">
        <Loaded query={reach}>
          {(names) => <SearchList label="Find a value" entries={entriesOf(names)} height="15rem" />}
        </Loaded>
      </Popover.Dropdown>
    </Popover>
  );
  const value = valueAt(draft.value, path);
  const isText = field.schema.type === "string" && (typeof value !== "object" || value === null);
  const schema = isText ? field.schema : { description: field.schema.description };
  return (
    <div ref={holder}>
      <Field {...field} schema={schema} actions={offers} />
    </div>
  );
}
