import { Badge, Group, Text, Title } from "@mantine/core";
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
            <Heading
              title="Models"
              text="Keys stay in the server’s environment, and are never shown."
            />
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
      <div>
        <Name kind="alias" {...alias} />
        <Text size="sm" c={alias.problem ? "red" : "dimmed"}>
          {alias.problem ?? (alias.is_overridden && "Set by DESKHAND_MODEL, on the server.")}
        </Text>
      </div>
      <div>
        <InOrder label="Asks" models={alias.stable} />
        {hasAPreview && <InOrder label={`As ${alias.name}@preview`} models={alias.preview} />}
      </div>
      <Fact label="Used by">
        <ToEditors all={alias.used_by} none="Nothing" />
      </Fact>
    </li>
  );
}

function InOrder({ label, models }: { label: string; models: Destination[] }) {
  const said = models.map((each) => `${each.id ?? "the embedded model"} (${recipientOf(each)})`);
  return <Fact label={label}>{said.join(", then ") || "Nothing"}</Fact>;
}

function Model({ model }: { model: Shapes["ModelEntry"] }) {
  const { destination } = model;
  const about = [model.description, destination.id, model.reads_images && "reads images"];
  const usual = destination.stays_here ? "Runs inside Deskhand" : "The provider’s presets";
  return (
    <li className={classes.row}>
      <div>
        <Name kind="model" {...model} />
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
