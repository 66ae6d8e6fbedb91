import { Button, Group, Stack } from "@mantine/core";
import type { ReactNode } from "react";

type Props = {
  verb: string;
  color?: string;
  pending: boolean;
  disabled?: boolean;
  onSubmit: () => void;
  onCancel: () => void;
  children: ReactNode;
};

export function Form({ verb, color, pending, disabled, onSubmit, onCancel, children }: Props) {
  return (
    <form
      ref={focusFirstControl}
      onSubmit={(event) => {
        event.preventDefault();
        if (!pending) onSubmit();
      }}
    >
      <Stack>
        {children}
        <Group gap="xs" justify="flex-end">
          <Button variant="default" onClick={onCancel}>
            Cancel
          </Button>
          <Button type="submit" color={color} loading={pending} disabled={disabled}>
            {verb}
          </Button>
        </Group>
      </Stack>
    </form>
  );
}

function focusFirstControl(form: HTMLFormElement | null) {
  form?.querySelector<HTMLElement>("input, textarea, select, button")?.focus();
}
