import { Button, Group, Modal, Stack, Text, TextInput } from "@mantine/core";
import { useMutation } from "@tanstack/react-query";
import { type FormEvent, useState } from "react";
import { api, type Shapes } from "@/api/client";
import { useMe } from "@/api/me";
import { Failed } from "@/ui/states";

const SHORTEST = 12;

export function Password() {
  const [stage, setStage] = useState<"asking" | "changed">();
  return (
    <Group gap="sm">
      <Button variant="default" onClick={() => setStage("asking")}>
        Change password
      </Button>
      {stage === "changed" && (
        <Text size="sm" c="var(--mantine-color-green-text)" role="status">
          Your password is changed.
        </Text>
      )}
      <Modal
        opened={stage === "asking"}
        onClose={() => setStage(undefined)}
        title="Change password"
      >
        <PasswordForm onChanged={() => setStage("changed")} />
      </Modal>
    </Group>
  );
}

function PasswordForm({ onChanged }: { onChanged: () => void }) {
  const { user } = useMe();
  const [differs, setDiffers] = useState(false);
  const change = useMutation({
    mutationFn: (body: Shapes["NewPassword"]) => api.PUT("/api/me/password", { body }),
    onSuccess: onChanged,
    gcTime: 0,
  });

  function submit(event: FormEvent<HTMLFormElement>) {
    event.preventDefault();
    const form = new FormData(event.currentTarget);
    const typed = (name: string) => String(form.get(name));
    const isTheSame = typed("new") === typed("again");
    setDiffers(!isTheSame);
    if (isTheSame) change.mutate({ current: typed("current"), new: typed("new") });
  }

  const secret = { type: "password", required: true, withAsterisk: false };
  return (
    <form onSubmit={submit}>
      <input hidden readOnly autoComplete="username" value={user} />
      <Stack gap="sm">
        <TextInput
          {...secret}
          name="current"
          label="Current password"
          autoComplete="current-password"
          data-autofocus
        />
        <TextInput
          {...secret}
          name="new"
          label="New password"
          description={`At least ${SHORTEST} characters.`}
          minLength={SHORTEST}
          autoComplete="new-password"
        />
        <TextInput
          {...secret}
          name="again"
          label="The same again"
          autoComplete="new-password"
          error={differs && "The two are not the same."}
        />
        <Failed error={change.error} />
        <Button type="submit" loading={change.isPending} mt="xs">
          Change password
        </Button>
      </Stack>
    </form>
  );
}
