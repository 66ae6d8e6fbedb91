import { Badge, VisuallyHidden } from "@mantine/core";
import { useCounts } from "./queries";

/** How many things wait for the user. */
export function InboxCount() {
  const { data } = useCounts();
  return <Count count={data ? data.to_answer + data.unread : 0} />;
}

export function Count({ count = 0 }: { count?: number }) {
  if (count === 0) return null;
  return (
    <Badge component="span" variant="filled" size="sm" px={6} miw="max-content">
      {count > 99 ? "99+" : count}
      <VisuallyHidden> new</VisuallyHidden>
    </Badge>
  );
}
