import { Badge, Code, Group, Stack, Text, Title } from "@mantine/core";
import type { Shapes } from "@/api/client";
import type { Right } from "@/api/me";
import { Fact, Rows, ToEditor } from "./parts";

const RIGHTS: Record<Right, string> = {
  read_traces: "Read everyone’s traces, without their values",
  read_trace_data: "Read everyone’s traces, with their values",
  edit_definitions: "Change every definition, roles too",
  try_as_others: "Try a definition as any user",
  monitor: "See metrics and everyone’s usage",
};

export function RoleGrants({ role }: { role: Shapes["RoleEntry"] }) {
  const actions = role.actions.map((name) => (name === "*" ? "All but administrative ones" : name));
  return (
    <Stack gap="sm" style={{ overflowWrap: "anywhere" }}>
      <div>
        <Title order={3}>
          <ToEditor kind="role" name={role.name} />
        </Title>
        <Text size="sm">{role.description}</Text>
      </div>
      <Fact label="Held by">{role.users.join(", ") || "Nobody"}</Fact>
      {role.rights.length > 0 && (
        <Fact label="Rights">
          {role.rights.map((right) => (
            <div key={right}>{RIGHTS[right]}</div>
          ))}
        </Fact>
      )}
      <Fact label="Actions">{actions.join(", ") || "None"}</Fact>
      <Fact label="Tables">
        {role.tables.length === 0 ? (
          "None"
        ) : (
          <Rows label={`Tables of ${role.name}`}>
            {role.tables.map((grant) => (
              <Grant key={grant.table} grant={grant} />
            ))}
          </Rows>
        )}
      </Fact>
    </Stack>
  );
}

function Grant({ grant }: { grant: Shapes["TableGrant"] }) {
  const { table, allow, rows, hide, writable, via } = grant;
  const limits = [
    hide.length > 0 && `Hides ${hide.join(", ")}`,
    writable && `Writes only ${writable.join(", ") || "nothing"}`,
    via && `Writes only through ${via.join(", ") || "nothing"}`,
  ];
  return (
    <Stack component="li" gap={2} px="sm" py={6}>
      <Group gap={4}>
        <Text size="sm" fw={600} mr="auto">
          {table}
        </Text>
        {allow.map((operation) => (
          <Badge key={operation} color={operation === "read" ? "gray" : "yellow"}>
            {operation}
          </Badge>
        ))}
      </Group>
      {rows && (
        <Text size="xs">
          Only where <Code>{rows}</Code>
        </Text>
      )}
      {limits.map(
        (limit) =>
          limit && (
            <Text key={limit} size="xs">
              {limit}
            </Text>
          ),
      )}
    </Stack>
  );
}
