import { Badge, Button, Group, Stack, Text, Title } from "@mantine/core";
import { Link } from "wouter";
import { useActions } from "@/api/actions";
import type { Shapes } from "@/api/client";
import { AiMark } from "@/ui/AiMark";
import { editorPath, formPath } from "@/ui/links";
import { Failed, Loaded } from "@/ui/states";
import { Fact, ofKind, Rows, ToEditors, WritesBadge } from "./parts";
import { useSignature } from "./queries";

export function ActionDetails({ entry }: { entry: Shapes["CatalogueEntry"] }) {
  const mayCall = useActions().data?.some(({ name }) => name === entry.name);
  return (
    <Stack style={{ overflowWrap: "anywhere" }}>
      <Group gap="xs">
        <Badge color="gray">{entry.kind}</Badge>
        <WritesBadge writes={entry.writes} />
        {entry.needs_approval && <Badge>May need approval</Badge>}
        <AiMark action={entry.name} label="Data and models" />
      </Group>
      {entry.description && <Text size="sm">{entry.description}</Text>}
      <Group gap="xs">
        <Button component={Link} href={editorPath(entry.kind, entry.definition)}>
          Edit and try
        </Button>
        {mayCall && (
          <Button component={Link} href={formPath(entry.name)} variant="default">
            Open its form
          </Button>
        )}
      </Group>
      <Fact label="Roles that may call it">
        {entry.for_everyone ? (
          "Everyone"
        ) : (
          <ToEditors all={ofKind("role", entry.roles)} none="None: only admin" />
        )}
      </Fact>
      <Fact label="Agents that use it">
        <ToEditors all={ofKind("agent", entry.agents)} none="None" />
      </Fact>
      <Loaded query={useSignature(entry.name)}>
        {({ inputs, outputs, gives_rows, problem }) => (
          <>
            <Failed error={problem ? { message: problem } : null} />
            <Fields title="Inputs" fields={inputs} none={problem ? "Not known." : "None."} />
            <Fields
              title={gives_rows ? "Gives rows" : "Outputs"}
              fields={outputs}
              none={gives_rows ? "Their columns depend on the input." : "None are declared."}
            />
          </>
        )}
      </Loaded>
    </Stack>
  );
}

type FieldsProps = { title: string; fields: Shapes["SignatureField"][]; none: string };

function Fields({ title, fields, none }: FieldsProps) {
  return (
    <Stack gap={6}>
      <Title order={3}>{title}</Title>
      {fields.length === 0 ? (
        <Text size="sm" c="dimmed">
          {none}
        </Text>
      ) : (
        <Rows label={title}>
          {fields.map(({ name, type, description, required, filled_from }) => (
            <Stack component="li" key={name} gap={0} px="sm" py={6}>
              <Group justify="space-between" gap="xs">
                <Text size="sm" fw={600}>
                  {name}
                </Text>
                <Text size="xs" c="dimmed">
                  {[type, filled_from ? `from ${filled_from}` : required && "required"]
                    .filter(Boolean)
                    .join(" · ")}
                </Text>
              </Group>
              {description && <Text size="sm">{description}</Text>}
            </Stack>
          ))}
        </Rows>
      )}
    </Stack>
  );
}
