import { ActionIcon, Group, NumberInput, Text } from "@mantine/core";
import { ChevronLeft, ChevronRight } from "lucide-react";
import { StatusBadge } from "@/ui/StatusBadge";
import type { Taken } from "./matching";

type Props = { id: string; taken: Taken; choose: (item: number) => void };

/** Chooses one item of a repeated step. */
export function Pager({ id, taken: { items, item }, choose }: Props) {
  if (!items || item === undefined) return null;
  const numbers = [...items.keys()];
  const at = numbers.indexOf(item);
  const turn = (by: number) => choose(numbers.at((at + by) % numbers.length) ?? item);
  return (
    <Group gap={4} wrap="nowrap" pos="relative">
      <ActionIcon variant="default" aria-label={`Previous item of ${id}`} onClick={() => turn(-1)}>
        <ChevronLeft size={14} />
      </ActionIcon>
      <NumberInput
        size="xs"
        w={`${`${numbers.at(-1)}`.length + 4}ch`}
        aria-label={`Item of ${id}`}
        hideControls
        allowDecimal={false}
        allowNegative={false}
        value={item}
        onFocus={(event) => event.currentTarget.select()}
        onChange={(typed) => items.has(Number(typed)) && choose(Number(typed))}
      />
      <ActionIcon variant="default" aria-label={`Next item of ${id}`} onClick={() => turn(1)}>
        <ChevronRight size={14} />
      </ActionIcon>
      <Text size="xs" c="dimmed" flex={1} ml={4}>
        of {items.size.toLocaleString()}
      </Text>
      <StatusBadge status={items.get(item)?.status ?? ""} />
    </Group>
  );
}
