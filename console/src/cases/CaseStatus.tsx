import { Badge } from "@mantine/core";
import { labelOf } from "@/ui/words";

const COLOURS: Record<string, string> = { open: "blue", active: "blue", completed: "green" };

/** Of a case, or of an item of its plan. */
export function CaseStatus({ status }: { status: string }) {
  return (
    <Badge color={COLOURS[status] ?? "gray"} flex="none" miw="max-content">
      {labelOf(status)}
    </Badge>
  );
}
