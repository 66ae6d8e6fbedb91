import { ActionIcon, Button, TextInput, Title } from "@mantine/core";
import { useMutation, useQueryClient } from "@tanstack/react-query";
import { Pencil } from "lucide-react";
import { type SyntheticEvent, useRef, useState } from "react";
import { flushSync } from "react-dom";
import { api } from "@/api/client";
import classes from "./Chat.module.css";

export const LONGEST_NAME = 200;

/** The page's heading. A conversation's can be changed in place. */
export function Name({ name, conversation }: { name: string; conversation?: string }) {
  const queries = useQueryClient();
  const [typed, setTyped] = useState<string>();
  const pencil = useRef<HTMLButtonElement>(null);
  const params = { path: { id: conversation ?? "" } };
  const rename = useMutation({
    mutationFn: (name: string) => api.PATCH("/api/conversations/{id}", { params, body: { name } }),
    onSuccess: () => queries.invalidateQueries({ queryKey: ["conversations"] }).then(close),
  });

  function close() {
    flushSync(() => setTyped(undefined));
    pencil.current?.focus();
  }

  function save(event: SyntheticEvent) {
    event.preventDefault();
    if (typed?.trim()) rename.mutate(typed);
  }

  if (typed !== undefined) {
    return (
      <form className={classes.name} onSubmit={save}>
        <TextInput
          aria-label="Name of this chat"
          flex={1}
          maw="28rem"
          autoFocus
          maxLength={LONGEST_NAME}
          value={typed}
          error={rename.error?.message}
          onFocus={({ target }) => target.select()}
          onChange={({ target }) => setTyped(target.value)}
          onKeyDown={({ key }) => key === "Escape" && close()}
        />
        <Button type="submit" loading={rename.isPending} disabled={!typed.trim()}>
          Save
        </Button>
        <Button variant="default" visibleFrom="sm" onClick={close}>
          Cancel
        </Button>
      </form>
    );
  }
  return (
    <div className={classes.name}>
      <Title order={1} size="h3" className={classes.title}>
        {name}
      </Title>
      {conversation && (
        <ActionIcon
          ref={pencil}
          variant="subtle"
          color="gray"
          title="Rename"
          aria-label="Rename"
          onClick={() => setTyped(name)}
        >
          <Pencil size={14} />
        </ActionIcon>
      )}
    </div>
  );
}
