import { Progress as Bar, Group, Loader, Stack, Text } from "@mantine/core";
import { useTimeout } from "@mantine/hooks";
import { type ReactNode, useState } from "react";
import { inWords, type Progress } from "./progress";

type Props = { progress: Progress; isCutOff: boolean; children?: ReactNode };

const LONG_IN_THE_QUEUE_MS = 8000;

/** What a run is doing now, in one line. */
export function Activity({ progress, isCutOff, children }: Props) {
  const [isLate, setLate] = useState(false);
  useTimeout(() => setLate(true), LONG_IN_THE_QUEUE_MS, { autoInvoke: true });
  const { doing, within } = inWords(progress);
  const { done, total } = progress.count ?? {};
  let words = `${within ? `${within} · ` : ""}${doing}…`;
  if (isLate && !progress.hasBegun) words = "Waiting for its turn…";
  if (isCutOff) words = "Reconnecting. The work goes on meanwhile…";
  return (
    <Stack gap={6}>
      <Group gap="xs" wrap="nowrap" mih={30}>
        <Loader size={14} aria-hidden />
        <Text size="sm" c="dimmed" role="status" flex={1} miw={0}>
          {words}
        </Text>
        {children}
      </Group>
      {done !== undefined && total ? (
        <Bar value={(100 * done) / total} size="sm" aria-label={`${done} of ${total}`} />
      ) : null}
    </Stack>
  );
}
