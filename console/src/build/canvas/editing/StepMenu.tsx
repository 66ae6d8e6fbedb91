import { ActionIcon, Menu, Text } from "@mantine/core";
import {
  ArrowDown,
  ArrowUp,
  Copy,
  EllipsisVertical,
  LifeBuoy,
  type LucideIcon,
  Move,
  Trash2,
} from "lucide-react";
import { useRef } from "react";
import type { Choice } from "../picture/useChoice";
import { laneOf, type Node } from "../tree";
import type { Arranging } from "./useArranging";

type Props = { node: Node; choice: Choice; arranging: Arranging };

export function StepMenu({ node, choice, arranging }: Props) {
  const onError = laneOf(node.written, "on_error", node);
  const button = useRef<HTMLButtonElement>(null);
  const hold = () => {
    choice.leave(node.address);
    arranging.hold(node);
  };
  return (
    <Menu position="bottom-end" shadow="md" withInitialFocusPlaceholder={false} returnFocus={false}>
      <Menu.Target>
        <ActionIcon ref={button} variant="subtle" color="gray" aria-label={`More for ${node.id}`}>
          <EllipsisVertical size={16} />
        </ActionIcon>
      </Menu.Target>
      <Menu.Dropdown onKeyDownCapture={({ key }) => key === "Escape" && button.current?.focus()}>
        {node.position > 0 && (
          <Item icon={ArrowUp} text="Move up" keys="Alt ↑" go={() => arranging.shift(node, -1)} />
        )}
        {node !== node.lane.steps.at(-1) && (
          <Item
            icon={ArrowDown}
            text="Move down"
            keys="Alt ↓"
            go={() => arranging.shift(node, 1)}
          />
        )}
        <Item icon={Move} text="Move elsewhere" go={hold} />
        <Item icon={Copy} text="Duplicate" go={() => arranging.duplicate(node)} />
        {!onError.steps.length && (
          <Item
            icon={LifeBuoy}
            text="Add a step for when it fails"
            go={() => arranging.pick({ lane: onError, position: 0 })}
          />
        )}
        <Menu.Divider />
        <Item icon={Trash2} text="Remove" keys="Delete" go={() => arranging.remove(node)} />
      </Menu.Dropdown>
    </Menu>
  );
}

type ItemProps = { icon: LucideIcon; text: string; keys?: string; go: () => void };

function Item({ icon: Icon, text, keys, go }: ItemProps) {
  const shortcut = keys && (
    <Text span size="xs" c="dimmed" aria-hidden>
      {keys}
    </Text>
  );
  return (
    <Menu.Item leftSection={<Icon size={15} />} rightSection={shortcut} onClick={go}>
      {text}
    </Menu.Item>
  );
}
