import { Button, Stack, Text, ThemeIcon, VisuallyHidden } from "@mantine/core";
import { useMutation, useQueryClient } from "@tanstack/react-query";
import { Bell, Check, CircleAlert, Clock, type LucideIcon, X } from "lucide-react";
import { Link } from "wouter";
import { api, got, type Shapes } from "@/api/client";
import { useListing } from "@/api/listing";
import { Empty, Failed, Loaded, More } from "@/ui/states";
import { When } from "@/ui/When";
import { labelOf } from "@/ui/words";
import { PAUSE_ICONS } from "./answering/pauses";
import classes from "./List.module.css";
import { INBOX, REFRESH_MS, refreshInbox, useCounts } from "./queries";
import { SourceLink } from "./SourceLink";

/** These are counted under "For you" while they wait, so they are no news here. */
const ASKING: Record<string, LucideIcon> = {
  approval: PAUSE_ICONS.approval,
  task: PAUSE_ICONS.task,
  waiting: PAUSE_ICONS.question,
};
const NEWS: Record<string, LucideIcon> = {
  done: Check,
  failed: CircleAlert,
  rejected: X,
  expired: Clock,
};

export function NotificationList() {
  const [queries, unread] = [useQueryClient(), useCounts().data?.unread];
  const notifications = useListing(
    [INBOX, "notifications"],
    (cursor) => got(api.GET("/api/notifications", { params: { query: { cursor } } })),
    { refetchInterval: REFRESH_MS },
  );
  const read = useMutation({
    mutationFn: (body: Shapes["Seen"]) => got(api.POST("/api/notifications/read", { body })),
    onSuccess: () => refreshInbox(queries),
  });
  return (
    <Loaded query={notifications}>
      {(items) =>
        items.length === 0 ? (
          <Empty
            icon={Bell}
            title="No notifications"
            text="You are told here when work ends in the background, or sends you a message."
          />
        ) : (
          <Stack gap="xs">
            <Button
              variant="default"
              size="xs"
              ml="auto"
              disabled={!unread}
              loading={read.isPending}
              onClick={() => read.mutate({ up_to: items[0]?.made_at })}
            >
              Mark all as read
            </Button>
            <Failed error={read.error} />
            <ul className={classes.list}>
              {items.map((item) => (
                <Row
                  key={item.id}
                  item={item}
                  onOpen={() => read.mutate({ run: item.run, up_to: item.made_at })}
                />
              ))}
            </ul>
            <More query={notifications} />
          </Stack>
        )
      }
    </Loaded>
  );
}

/** The runtime's own sentences name an action: last for an approval, and else first. */
function inWords({ type, text, run }: Shapes["ListedNotification"]): string {
  if (type === "approval") return text.replace(/\S+(?=\.$)/, labelOf);
  return run && (type in ASKING || type in NEWS) ? text.replace(/^\S+/, labelOf) : text;
}

function Row({ item, onOpen }: { item: Shapes["ListedNotification"]; onOpen: () => void }) {
  const isNew = !item.read && !(item.type in ASKING);
  const Icon = ASKING[item.type] ?? NEWS[item.type] ?? Bell;
  const colour = item.type === "failed" ? "red" : isNew ? "blue" : "gray";
  return (
    <li className={classes.row} onClickCapture={isNew ? onOpen : undefined}>
      <ThemeIcon variant={isNew ? "filled" : "light"} color={colour} size={32} radius="xl">
        <Icon size={17} />
      </ThemeIcon>
      <Link href={item.link} className={classes.main}>
        <Text size="sm" fw={isNew ? 600 : 400} lineClamp={item.run ? 3 : undefined}>
          {isNew && <VisuallyHidden>Unread: </VisuallyHidden>}
          {inWords(item)}
        </Text>
        <Text size="xs" c="dimmed">
          <When at={item.made_at} />
        </Text>
      </Link>
      <SourceLink of={item} size="compact-sm" className={classes.beside} />
    </li>
  );
}
