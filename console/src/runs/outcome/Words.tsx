import { Stack } from "@mantine/core";
import { useDeferredValue } from "react";
import type { Shapes } from "@/api/client";
import { AiMark } from "@/ui/AiMark";
import { Markdown } from "@/ui/Markdown";
import classes from "../Runs.module.css";

export function ModelText({ text, action }: { text: string; action: string }) {
  return (
    <Stack gap={4} data-by="model">
      <div>
        <AiMark action={action} />
      </div>
      <Markdown text={useDeferredValue(text)} />
    </Stack>
  );
}

/** The runtime's words quote records, so they are never read as Markdown. */
export function Words({ passages }: { passages: Shapes["TextPassage"][] }) {
  return passages.map(({ text, by_model_of }, position) =>
    by_model_of ? (
      <ModelText key={position} text={text} action={by_model_of} />
    ) : (
      <p key={position} className={classes.plain}>
        {text}
      </p>
    ),
  );
}
