import { Alert, Anchor, Group, Text } from "@mantine/core";
import { PencilLine } from "lucide-react";
import { Link } from "wouter";
import { useKept } from "../kept";
import { kindLabel } from "../kinds";

function titleOf(address: string): string {
  const { pathname, searchParams } = new URL(address, location.origin);
  const [kind = "", name] = pathname.split("/").slice(3).map(decodeURIComponent);
  return searchParams.get("file") ?? name ?? `New ${kindLabel(kind)}`;
}

export function Unsaved() {
  const { addresses } = useKept();
  if (!addresses.length) return null;
  return (
    <Alert icon={<PencilLine size={18} />} role="status" py="sm">
      <Group gap="sm">
        <Text size="sm">Unsaved changes, kept in this browser:</Text>
        {addresses.map((address) => (
          <Anchor key={address} component={Link} href={address} size="sm" underline="always">
            {titleOf(address)}
          </Anchor>
        ))}
      </Group>
    </Alert>
  );
}
