import { Button, Modal, NativeSelect, Stack, TextInput } from "@mantine/core";
import { useMutation } from "@tanstack/react-query";
import { type FormEvent, useState } from "react";
import { ApiError, api, got } from "@/api/client";
import { CopyText } from "@/runs/outcome/CopyText";
import { Failed } from "@/ui/states";

const LIVES = [
  { value: "1d", label: "1 day" },
  { value: "7d", label: "7 days" },
  { value: "30d", label: "30 days" },
  { value: "90d", label: "90 days" },
  { value: "365d", label: "1 year" },
];

export function NewToken({ onTried, onClose }: { onTried: () => unknown; onClose: () => void }) {
  const [name, setName] = useState("");
  const [expires, setExpires] = useState("30d");
  const make = useMutation({
    mutationFn: () => got(api.POST("/api/tokens", { body: { name, expires } })),
    // Where the reply was lost, the list shows a token that was made all the same.
    onSettled: () => void onTried(),
    gcTime: 0,
  });
  const needsSignIn = make.error instanceof ApiError && make.error.code === "sign_in_again";

  function submit(event: FormEvent) {
    event.preventDefault();
    if (!make.isPending) make.mutate();
  }

  return (
    <Modal opened title="New token" onClose={onClose} closeOnClickOutside={false}>
      {make.data ? (
        <Secret token={make.data.token} onClose={onClose} />
      ) : (
        <form onSubmit={submit}>
          <Stack gap="sm">
            <TextInput
              label="What it is for"
              required
              withAsterisk={false}
              data-autofocus
              value={name}
              onChange={(event) => setName(event.currentTarget.value)}
            />
            <NativeSelect
              label="Lasts for"
              data={LIVES}
              value={expires}
              onChange={(event) => setExpires(event.currentTarget.value)}
            />
            <Failed error={make.error} />
            {needsSignIn && (
              <Button
                component="a"
                href="/auth/sign-in?next=/account"
                target="_blank"
                variant="default"
              >
                Sign in, in a new tab
              </Button>
            )}
            <Button type="submit" loading={make.isPending} mt="xs">
              Make token
            </Button>
          </Stack>
        </form>
      )}
    </Modal>
  );
}

function Secret({ token, onClose }: { token: string; onClose: () => void }) {
  return (
    <Stack gap="sm">
      <TextInput
        label="Your token"
        description="Copy it now, and keep it like a password. It is not shown again."
        readOnly
        autoFocus
        value={token}
        onFocus={(event) => event.currentTarget.select()}
        rightSection={<CopyText text={token} label="Copy the token" />}
        rightSectionPointerEvents="auto"
      />
      <Button onClick={onClose} mt="xs">
        Done
      </Button>
    </Stack>
  );
}
