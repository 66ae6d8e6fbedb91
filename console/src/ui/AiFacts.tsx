import { Box, Group, List, Stack, Text } from "@mantine/core";
import { Cloud, ShieldCheck } from "lucide-react";
import type { Shapes } from "@/api/client";
import { recipientOf } from "./providers";
import { Loaded } from "./states";
import { useAiFacts } from "./useAiFacts";
import { labelOf } from "./words";

const JOBS = { language: "To answer", embedding: "To search", image: "To make images" };

type Props = { action: string; tried?: Shapes["TryOf"] };

export default function AiFacts({ action, tried }: Props) {
  const facts = useAiFacts(action, tried);
  return (
    <Loaded query={facts}>
      {({ purpose, sendings, agents, tools, tables }) => (
        <Stack gap="sm" p="md" style={{ overflowWrap: "anywhere" }}>
          <div>
            <Text fw={600}>{labelOf(action)}</Text>
            <Text size="sm">{purpose}</Text>
            <Text size="xs" c="dimmed" mt={4}>
              {sendings.length > 0
                ? "A model can be wrong. Check what matters."
                : "It sends nothing to a language model."}
            </Text>
          </div>
          {sendings.map((sent) => (
            <Sent key={JSON.stringify(sent)} sent={sent} />
          ))}
          <Names title="Can read, within your rights" names={tables} />
          <Names title="Can hand over to" names={agents} />
          <Names title="Can use" names={tools} />
        </Stack>
      )}
    </Loaded>
  );
}

function Sent({ sent: { job, models, data } }: { sent: Shapes["DataSent"] }) {
  const staysHere = models.every((model) => model.stays_here);
  const recipients = [...new Set(models.map(recipientOf))].join(", or failing that ");
  const ids = models.flatMap((model) => model.id ?? []).join(", ");
  return (
    <Box bg="var(--panel)" p="sm" bdrs="md">
      <Group gap={6} wrap="nowrap" align="flex-start" c={staysHere ? "green" : undefined}>
        <Box flex="none" mt={2} lh={0}>
          {staysHere ? <ShieldCheck size={16} /> : <Cloud size={16} />}
        </Box>
        <Text size="sm" fw={600}>
          {staysHere ? "Stays on this server" : `Sent to ${recipients}`}
        </Text>
      </Group>
      <Text size="xs" c="dimmed" mb={4}>
        {JOBS[job]}, with {ids || "the built-in model"}
      </Text>
      <List size="sm">
        {data.map((said) => (
          <List.Item key={said}>{said}</List.Item>
        ))}
      </List>
    </Box>
  );
}

function Names({ title, names }: { title: string; names: string[] }) {
  if (names.length === 0) return null;
  return (
    <div>
      <Text size="xs" fw={600} c="dimmed">
        {title}
      </Text>
      <Text size="sm">{names.map(labelOf).join(", ")}</Text>
    </div>
  );
}
