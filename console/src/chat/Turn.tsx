import { ActionIcon, Group, Stack, Text, VisuallyHidden } from "@mantine/core";
import { Activity } from "lucide-react";
import { memo } from "react";
import { Link } from "wouter";
import type { Json } from "@/api/client";
import { useMay } from "@/api/me";
import { CopyText } from "@/runs/outcome/CopyText";
import type { Result } from "@/runs/queries";
import { RunView } from "@/runs/RunView";
import { useReadsTraces } from "@/traces/rights";
import { tracePath } from "@/ui/links";
import { When } from "@/ui/When";
import { textOf } from "@/ui/words";
import { FileChip } from "./FileChip";
import type { Exchange } from "./queries";
import classes from "./Thread.module.css";
import { Thumbs } from "./Thumbs";

/** A message, and all that came of it. */
export const Turn = memo(({ exchange, isLast }: { exchange: Exchange; isLast: boolean }) => (
  <Stack component="article" gap="md">
    <Said message={exchange.message} files={exchange.files} />
    <VisuallyHidden>The answer:</VisuallyHidden>
    <RunView
      run={exchange.result.run ?? ""}
      action={exchange.agent}
      known={exchange.result}
      withStop={!isLast}
      withRetry={isLast}
      footer={(result) => <Footer result={result} at={exchange.started_at} />}
    />
  </Stack>
));

export function Said({ message, files }: { message: string; files: Json[] }) {
  const uploads = files.filter(({ upload }) => typeof upload === "string");
  return (
    <Stack gap={6} align="flex-end">
      <VisuallyHidden>You said:</VisuallyHidden>
      {uploads.length > 0 && (
        <Group gap={6} justify="flex-end" maw="100%">
          {uploads.map(({ upload, name = "File" }) => (
            <FileChip key={textOf(upload)} upload={textOf(upload)} name={textOf(name)} />
          ))}
        </Group>
      )}
      <p className={classes.said}>{message}</p>
    </Stack>
  );
}

function Footer({ result, at }: { result: Result; at: string }) {
  const readsTraces = [useReadsTraces(), useMay("edit_definitions")].some(Boolean);
  const text = textOf(result.output.text);
  return (
    <Thumbs result={result}>
      {text && <CopyText text={text} label="Copy the answer" />}
      {readsTraces && (
        <ActionIcon
          component={Link}
          href={tracePath(result.run ?? "")}
          variant="subtle"
          color="gray"
          title="Open the trace"
          aria-label="Open the trace"
        >
          <Activity size={15} />
        </ActionIcon>
      )}
      <Text size="xs" c="dimmed" ml="xs">
        <When at={at} />
      </Text>
    </Thumbs>
  );
}
