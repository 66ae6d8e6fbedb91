import { Button, Group, Stack, Text } from "@mantine/core";
import { useClipboard } from "@mantine/hooks";
import { type ReactNode, useState } from "react";
import classes from "./Trace.module.css";

type Props = { title: string; raw: unknown; children: ReactNode };

const QUIET = { size: "compact-xs", variant: "subtle" } as const;

/** Something that a step was given, or gave. Its JSON is a click away. */
export function Part({ title, raw, children }: Props) {
  const [isRaw, setRaw] = useState(false);
  const clipboard = useClipboard();
  const text = () => JSON.stringify(raw, null, 2);
  return (
    <Stack gap={6} role="group" aria-label={title}>
      <Group gap={4} className={classes.partHead}>
        <Text size="sm" fw={600} flex={1}>
          {title}
        </Text>
        {isRaw && window.isSecureContext && (
          <Button {...QUIET} onClick={() => clipboard.copy(text())}>
            {clipboard.copied ? "Copied" : "Copy"}
          </Button>
        )}
        <Button {...QUIET} onClick={() => setRaw(!isRaw)}>
          {isRaw ? "Readable" : "Raw"}
        </Button>
      </Group>
      {isRaw ? <pre className={classes.raw}>{text()}</pre> : <div>{children}</div>}
    </Stack>
  );
}
