import { Button, CopyButton, Group, Stack, TextInput } from "@mantine/core";
import { useMutation } from "@tanstack/react-query";
import { KeyRound } from "lucide-react";
import { api, got } from "@/api/client";
import { Failed } from "@/ui/states";

export function PasswordLink({ user }: { user: string }) {
  const link = useMutation({
    mutationFn: () => got(api.POST("/api/password-links", { body: { user } })),
    gcTime: 0,
  });
  const made = link.data;
  const until = made && new Date(made.expires_at).toLocaleString();
  return (
    <>
      <Button
        variant="default"
        leftSection={<KeyRound size={15} />}
        loading={link.isPending}
        onClick={() => link.mutate()}
      >
        Make a password link
      </Button>
      <Stack w="100%" display={made || link.error ? undefined : "none"}>
        <Failed error={link.error} />
        {made && (
          <Group gap="xs" align="flex-end" wrap="nowrap">
            <TextInput
              label="Password link"
              description={`Send it only to ${user}. It works once, until ${until}.`}
              flex={1}
              readOnly
              autoFocus
              value={made.url}
              onFocus={(event) => event.currentTarget.select()}
            />
            {window.isSecureContext && (
              <CopyButton value={made.url}>
                {({ copied, copy }) => <Button onClick={copy}>{copied ? "Copied" : "Copy"}</Button>}
              </CopyButton>
            )}
          </Group>
        )}
      </Stack>
    </>
  );
}
