import { ActionIcon, Box, Button, Group, Modal, Stack, Text } from "@mantine/core";
import { Download, FileText } from "lucide-react";
import { type FormEvent, useEffect, useState } from "react";
import { useActions } from "@/api/actions";
import type { Json, Shapes } from "@/api/client";
import { InputFields } from "@/forms/InputFields";
import { pathOf } from "@/ui/links";
import { Loaded } from "@/ui/states";
import { textOf } from "@/ui/words";
import { Panel, SMALL } from "./Panel";
import { Trouble } from "./Trouble";
import { type Case, useOperation } from "./useCall";

export function Documents({ of }: { of: Case }) {
  const [isAdding, setAdding] = useState(false);
  const add = of.operations.includes("add_document") && (
    <Button {...SMALL} aria-label="Add a document" onClick={() => setAdding(true)}>
      Add
    </Button>
  );
  return (
    <Panel title="Documents" action={add}>
      {of.documents.length === 0 && (
        <Text size="sm" c="dimmed">
          None yet.
        </Text>
      )}
      {of.documents.map((each) => (
        <Row key={each.number} of={of} shown={each} />
      ))}
      <Modal opened={isAdding} onClose={() => setAdding(false)} title="Add a document">
        <Adding of={of} onAdded={() => setAdding(false)} />
      </Modal>
    </Panel>
  );
}

function Row({ of, shown }: { of: Case; shown: Shapes["CaseDocument"] }) {
  const fetching = useOperation(of, "document");
  const file = fetching.data?.output.file as Json | undefined;
  const save = ({ output }: Shapes["Result"]) => {
    const { upload } = (output.file ?? {}) as Json;
    if (!upload) return;
    const href = pathOf("api", "uploads", textOf(upload));
    Object.assign(document.createElement("a"), { href, download: shown.name }).click();
  };
  return (
    <>
      <Group gap="xs" wrap="nowrap">
        <FileText size={18} style={{ flex: "none" }} color="var(--mantine-color-dimmed)" />
        <Box flex={1} miw={0} style={{ overflowWrap: "anywhere" }}>
          <Text size="sm">{shown.name}</Text>
          <Text size="xs" c="dimmed">
            No. {shown.number} · {shown.type} · {shown.by}
          </Text>
        </Box>
        {of.operations.includes("document") && (
          <ActionIcon
            variant="subtle"
            aria-label={`Download ${shown.name}`}
            loading={fetching.isPending}
            onClick={() => fetching.send({ number: shown.number }, save)}
          >
            <Download size={16} />
          </ActionIcon>
        )}
      </Group>
      {file && !file.upload && (
        <Text size="xs" role="status">
          This file stays with its record: {textOf(file.table)} {textOf(file.key)}.
        </Text>
      )}
      <Trouble of={fetching} />
    </>
  );
}

function Adding({ of, onAdded }: { of: Case; onAdded: () => void }) {
  const [add, [values, setValues]] = [useOperation(of, "add_document"), useState<Json>({})];
  const actions = useActions();
  useEffect(() => {
    if (add.isKept && !add.failure) onAdded();
  });
  const submit = (event: FormEvent) => {
    event.preventDefault();
    add.send(values);
  };
  return (
    <Stack component="form" onSubmit={submit}>
      <Loaded query={actions}>
        {(all) => {
          const input = all.find(({ name }) => name === `${of.kind}.add_document`)?.input;
          const { file, type } = (input?.properties ?? {}) as Json;
          const schema = { properties: { file, type }, required: ["file"] };
          return input && <InputFields schema={schema} value={values} onChange={setValues} />;
        }}
      </Loaded>
      <Trouble of={add} />
      {add.isKept && add.failure && (
        <Text size="sm">The document is kept. Retry it under “What happened, and why”.</Text>
      )}
      <Button type="submit" ml="auto" disabled={add.isKept || !!add.held} loading={add.isPending}>
        Add
      </Button>
    </Stack>
  );
}
