import { Button, Group, Text } from "@mantine/core";
import { useMutation } from "@tanstack/react-query";
import { Plus } from "lucide-react";
import { useState } from "react";
import { api, got, type Shapes } from "@/api/client";
import { useListing } from "@/api/listing";
import { Rows } from "@/build/overview/parts";
import { Confirm } from "@/learning/parts";
import { Loaded, More } from "@/ui/states";
import { When } from "@/ui/When";
import { NewToken } from "./NewToken";

export function Tokens() {
  const [isMaking, setMaking] = useState(false);
  const query = useListing(["tokens"], (cursor) =>
    got(api.GET("/api/tokens", { params: { query: { cursor } } })),
  );
  return (
    <>
      <Loaded query={query}>
        {(tokens) =>
          tokens.length === 0 ? (
            <Text size="sm">You have no tokens.</Text>
          ) : (
            <Rows label="Your tokens">
              {tokens.map((token) => (
                <Token key={token.id} token={token} onRevoked={query.refetch} />
              ))}
            </Rows>
          )
        }
      </Loaded>
      <More query={query} />
      <Group>
        <Button variant="default" leftSection={<Plus size={15} />} onClick={() => setMaking(true)}>
          New token
        </Button>
      </Group>
      {isMaking && <NewToken onTried={query.refetch} onClose={() => setMaking(false)} />}
    </>
  );
}

function Token({ token, onRevoked }: { token: Shapes["Token"]; onRevoked: () => unknown }) {
  const [isAsking, setAsking] = useState(false);
  const revoke = useMutation({
    mutationFn: () => api.DELETE("/api/tokens/{id}", { params: { path: { id: token.id } } }),
    onSettled: () => onRevoked(),
  });
  const name = token.name || "Unnamed token";
  const ends = new Date(token.expires_at).toLocaleDateString(undefined, { dateStyle: "medium" });
  return (
    <Group component="li" justify="space-between" wrap="nowrap" px="md" py={10}>
      <div>
        <Text size="sm" fw={500}>
          {name}
        </Text>
        <Text size="xs" c="dimmed">
          Made <When at={token.made_at} /> · Ends {ends}
        </Text>
      </div>
      <Button
        size="xs"
        variant="default"
        flex="none"
        aria-label={`Revoke ${name}`}
        onClick={() => setAsking(true)}
      >
        Revoke
      </Button>
      {isAsking && (
        <Confirm
          title={`Revoke “${name}”?`}
          verb="Revoke"
          isRisky
          isPending={revoke.isPending}
          error={revoke.error}
          onConfirm={() => revoke.mutate()}
          onClose={() => setAsking(false)}
        >
          It stops working at once, and so does any token that was made with it.
        </Confirm>
      )}
    </Group>
  );
}
