import { Badge } from "@mantine/core";
import { labelOf } from "./words";

const COLOURS: Record<string, string> = {
  done: "green",
  running: "blue",
  waiting: "yellow",
  failed: "red",
};

export function StatusBadge({ status }: { status: string }) {
  return (
    <Badge color={COLOURS[status] ?? "gray"} flex="none" miw="max-content">
      {labelOf(status)}
    </Badge>
  );
}
