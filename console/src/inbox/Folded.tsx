import { Stack } from "@mantine/core";
import type { ReactNode } from "react";
import classes from "./Values.module.css";

type Props = { title: string; open?: boolean; children: ReactNode };

export function Folded({ title, open, children }: Props) {
  return (
    <details className={classes.folded} open={open}>
      <summary>{title}</summary>
      <Stack gap={6} mt={6}>
        {children}
      </Stack>
    </details>
  );
}
