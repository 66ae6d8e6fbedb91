import { Badge, Group, Stack, Text, Title } from "@mantine/core";
import type { Shapes } from "@/api/client";
import { Page } from "@/ui/Page";
import { recipientOf } from "@/ui/providers";
import { Loaded } from "@/ui/states";
import classes from "./Overview.module.css";
import { Fact, New, Rows, ToEditor, ToEditors } from "./parts";
import { useModels } from "./queries";

type Destination = Shapes["Destination"];

export default function Models() {
  return (
    <Page
      title="Models"
      about="Which models answer, and where the data goes."
      actions={["alias", "model"].map((kind) => <New key={kind} kind={kind} />)}
    >
      <Loaded query={useModels()}>
        {({ aliases, models }) => (
          <>
            <Heading
              title="Aliases"
              text="An alias names models in order. The first that answers is used."
            />
            <Rows label="Aliases">
              {aliases.map((alias) => (
                <Alias key={alias.name} alias={alias} />
              ))}
            </Rows>
            <Heading title="Models" text="Their keys are never shown here." />
            <Rows label="Models">
              {models.map((model) => (
                <Model key={model.name} model={model} />
              ))}
            </Rows>
          </>
        )}
      </Loaded>
    </Page>
  );
}

function Heading({ title, text }: { title: string; text: string }) {
  return (
    <div>
      <Title order={2}>{title}</Title>
      <Text size="sm" c="dimmed">
        {text}
      </Text>
    </div>
  );
}

function Alias({ alias }: { alias: Shapes["AliasEntry"] }) {
  const hasAPreview = JSON.stringify(alias.preview) !== JSON.stringify(alias.stable);
  return (
    <li className={classes.row}>
      <Stack gap={4}>
        <Name kind="alias" {...alias} />
        {alias.problem && (
          <Text size="sm" c="red">
            {alias.problem}
          </Text>
        )}
        {alias.is_overridden && <Text size="sm">Set by DESKHAND_MODEL, on the server.</Text>}
        <Fact label="Used by">
          <ToEditors all={alias.used_by} none="Nothing" />
        </Fact>
      </Stack>
      <Fact label="Stable">
        <InOrder models={alias.stable} />
      </Fact>
      <Fact label="Preview">{hasAPreview ? <InOrder models={alias.preview} /> : "The same"}</Fact>
    </li>
  );
}

function InOrder({ models }: { models: Destination[] }) {
  return (
    <ol className={classes.order}>
      {models.map((each, place) => (
        <li key={place}>
          {each.id ?? "The embedded model"}{" "}
          <Text span size="xs" c="dimmed" display="inline-block">
            {recipientOf(each)}
          </Text>
        </li>
      ))}
    </ol>
  );
}

function Model({ model }: { model: Shapes["ModelEntry"] }) {
  const { destination } = model;
  const about = [destination.id, model.reads_images && "reads images"];
  const usual = destination.stays_here ? "Runs inside Deskhand" : "The provider’s presets";
  return (
    <li className={classes.row}>
      <div>
        <Name kind="model" {...model} />
        <Text size="sm">{model.description}</Text>
        <Text size="sm" c="dimmed">
          {[!destination.id && usual, ...about].filter(Boolean).join(" · ")}
        </Text>
      </div>
      <Fact label="Data">
        {destination.stays_here ? "Stays on this server" : `Sent to ${recipientOf(destination)}`}
      </Fact>
      <Fact label="Named by">
        <ToEditors all={model.used_by} none="Nothing" />
      </Fact>
    </li>
  );
}

function Name({ kind, name, is_written }: { kind: string; name: string; is_written: boolean }) {
  return (
    <Group gap="2px 8px" fz="sm" fw={600}>
      {is_written ? <ToEditor kind={kind} name={name} /> : name}
      {!is_written && <Badge color="gray">Built in</Badge>}
    </Group>
  );
}
