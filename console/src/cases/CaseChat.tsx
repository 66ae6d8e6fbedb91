import { Button, Group, Stack, Text, Textarea } from "@mantine/core";
import { MessageSquare } from "lucide-react";
import { useEffect, useState } from "react";
import type { Shapes } from "@/api/client";
import { useMe } from "@/api/me";
import { isSending } from "@/inbox/keys";
import { RetryButton } from "@/inbox/RunButtons";
import { LongText } from "@/inbox/Values";
import { Empty } from "@/ui/states";
import { When } from "@/ui/When";
import { labelOf } from "@/ui/words";
import classes from "./Case.module.css";
import { Trouble } from "./Trouble";
import { type Case, useOperation } from "./useCall";

const MAX_MESSAGE = 20_000;

export function CaseChat({ of }: { of: Case }) {
  return (
    <Stack>
      {of.chat.length === 0 ? (
        <Empty
          icon={MessageSquare}
          title="No messages yet"
          text="Everyone with access to the case reads this chat."
        />
      ) : (
        // biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, so keys must reach it.
        <div className={classes.lines} role="log" aria-label="Messages" tabIndex={0}>
          <Stack gap="xs">
            {of.chat.map((line, place) => (
              <Line key={`${line.number} ${place}`} line={line} of={of} />
            ))}
          </Stack>
        </div>
      )}
      {of.operations.includes("message") && <MessageBox of={of} />}
      {of.status === "closed" && (
        <Text size="sm" c="dimmed" ta="center">
          This case is closed.
        </Text>
      )}
    </Stack>
  );
}

function Line({ line, of }: { line: Shapes["CaseLine"]; of: Case }) {
  const isOwn = line.by === useMe().user;
  const failed =
    line.status === "failed" && of.history.find(({ number }) => number === line.number);
  return (
    <div className={classes.line} data-own={isOwn || undefined}>
      <Text size="xs" c="dimmed">
        {line.by ?? labelOf(of.kind)} · <When at={line.at} />
        {line.status === "pending" && " · being read"}
      </Text>
      <LongText text={line.text} />
      {failed && (
        <Group gap="xs" mt={4}>
          <Text size="xs" c="var(--mantine-color-error)">
            Nothing came of this, since its run failed.
          </Text>
          {isOwn && of.status === "open" && <RetryButton run={failed.run} size="compact-xs" />}
        </Group>
      )}
    </div>
  );
}

function MessageBox({ of }: { of: Case }) {
  const [say, [message, setMessage]] = [useOperation(of, "message"), useState("")];
  const isTaken = say.isKept || Boolean(say.held);
  const isMended = say.isKept && of.history.every(({ status }) => status !== "failed");
  useEffect(() => {
    if (isTaken) setMessage("");
  }, [isTaken]);
  const submit = (event: { preventDefault: () => void }) => {
    event.preventDefault();
    if (message.trim() && !say.isPending) say.send({ message });
  };
  return (
    <Stack component="form" gap="xs" onSubmit={submit}>
      {!isMended && <Trouble of={say} />}
      <Group gap="xs" align="flex-end">
        <Textarea
          aria-label="Message"
          placeholder="Say what has happened"
          flex={1}
          autosize
          maxRows={8}
          maxLength={MAX_MESSAGE}
          value={message}
          readOnly={say.isPending}
          onChange={({ target }) => setMessage(target.value)}
          onKeyDown={(event) => isSending(event) && submit(event)}
        />
        <Button type="submit" disabled={!message.trim()} loading={say.isPending}>
          Send
        </Button>
      </Group>
    </Stack>
  );
}
