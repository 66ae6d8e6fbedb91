import { ActionIcon, Menu } from "@mantine/core";
import { Ellipsis, FileText, RotateCcw, Trash2, Undo2 } from "lucide-react";
import { Link } from "wouter";
import { filePath } from "../queries";

/** What is not given cannot be done now. */
type Props = { file?: string; onUndo?: () => void; onDiscard?: () => void; onDelete?: () => void };

export function Tools({ file, onUndo, onDiscard, onDelete }: Props) {
  return (
    <>
      <ActionIcon
        size={36}
        variant="default"
        aria-label="Undo"
        title="Undo"
        disabled={!onUndo}
        onClick={onUndo}
      >
        <Undo2 size={16} />
      </ActionIcon>
      <Menu position="bottom-end" shadow="md">
        <Menu.Target>
          <ActionIcon size={36} variant="default" aria-label="More">
            <Ellipsis size={16} />
          </ActionIcon>
        </Menu.Target>
        <Menu.Dropdown>
          {file && (
            <Menu.Item component={Link} href={filePath(file)} leftSection={<FileText size={15} />}>
              Open the whole file
            </Menu.Item>
          )}
          <Menu.Item
            leftSection={<RotateCcw size={15} />}
            disabled={!onDiscard}
            onClick={onDiscard}
          >
            Discard changes
          </Menu.Item>
          <Menu.Item
            color="red"
            leftSection={<Trash2 size={15} />}
            disabled={!onDelete}
            onClick={onDelete}
          >
            Delete
          </Menu.Item>
        </Menu.Dropdown>
      </Menu>
    </>
  );
}
