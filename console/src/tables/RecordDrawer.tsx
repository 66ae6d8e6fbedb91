import { Button, Drawer, Group, Stack } from "@mantine/core";
import { FileX, Pencil, Trash2 } from "lucide-react";
import { useEffect, useRef, useState } from "react";
import type { Json } from "@/api/client";
import { Empty, Loaded } from "@/ui/states";
import { labelOf, textOf } from "@/ui/words";
import type { TableProps } from "./Browser";
import { History } from "./History";
import { keyOf, useRecord } from "./queries";
import { CreateForm, DeleteForm, UpdateForm } from "./RecordForms";
import { RecordModels } from "./RecordModels";
import { hasCode } from "./useEdit";
import { Values } from "./Values";

/** A stray key or click must not throw away what was typed. */
const HOLDING_A_FORM = { closeOnEscape: false, closeOnClickOutside: false };

export function NewRecordDrawer({ layout, view, change }: TableProps) {
  const close = () => change({ adding: false }, { replace: true });
  const show = (row: Json) => {
    const record = layout.key.length > 0 ? keyOf(layout, row) : null;
    change({ adding: false, record }, { replace: true });
  };
  const opened = view.adding && layout.create !== null;
  return (
    <Drawer opened={opened} onClose={close} title="New record" size="lg" {...HOLDING_A_FORM}>
      <CreateForm layout={layout} onCreated={show} onCancel={close} />
    </Drawer>
  );
}

export function RecordDrawer(props: TableProps) {
  const { record } = props.view;
  return record && <Opened key={JSON.stringify(record)} {...props} recordKey={record} />;
}

function Opened({ layout, change, recordKey }: TableProps & { recordKey: Json }) {
  const query = useRecord(layout.name, recordKey);
  const [doing, setDoing] = useState<"update" | "delete" | null>(null);
  // The drawer gives the focus back only when it closes, and this one is taken away whole.
  const [opener] = useState(document.activeElement as HTMLElement | null);
  useEffect(() => () => opener?.focus(), [opener]);
  const content = useRef<HTMLDivElement>(null);
  const back = () => {
    setDoing(null);
    content.current?.focus();
  };
  const form = { layout, recordKey, onDone: back, onCancel: back };
  const byKey = `${labelOf(layout.name)} ${Object.values(recordKey).map(textOf).join(", ")}`;
  const isGone = hasCode(query.error, "not_found") && doing !== "update";
  return (
    <Drawer
      opened
      size="lg"
      title={query.data?.name ?? byKey}
      onClose={() => change({ record: null })}
      {...(doing === "update" && HOLDING_A_FORM)}
    >
      <Stack gap="lg" ref={content} tabIndex={-1} style={{ outline: "none" }}>
        {isGone ? (
          <Empty
            icon={FileX}
            title="This record is not here"
            text="It was deleted, or is not one of yours."
          />
        ) : (
          <Loaded query={query}>
            {(record) =>
              doing === "update" ? (
                <UpdateForm {...form} record={record} />
              ) : (
                <>
                  <Values record={record} fields={layout.fields} />
                  {doing === "delete" ? (
                    <DeleteForm {...form} record={record} />
                  ) : (
                    <Buttons layout={layout} onPress={setDoing} />
                  )}
                  <RecordModels layout={layout} recordKey={recordKey} />
                </>
              )
            }
          </Loaded>
        )}
        {doing !== "update" && <History table={layout.name} record={recordKey} />}
      </Stack>
    </Drawer>
  );
}

type ButtonsProps = Pick<TableProps, "layout"> & { onPress: (what: "update" | "delete") => void };

function Buttons({ layout, onPress }: ButtonsProps) {
  if (!layout.update && !layout.delete) return null;
  return (
    <Group gap="xs">
      {layout.update && (
        <Button
          variant="default"
          leftSection={<Pencil size={15} />}
          onClick={() => onPress("update")}
        >
          Edit
        </Button>
      )}
      {layout.delete && (
        <Button
          variant="default"
          leftSection={<Trash2 size={15} />}
          onClick={() => onPress("delete")}
        >
          Delete
        </Button>
      )}
    </Group>
  );
}
