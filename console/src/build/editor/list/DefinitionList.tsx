import { Badge, Button, Group, Select, Stack, Text, TextInput, Title } from "@mantine/core";
import { Plus, Search, SearchX } from "lucide-react";
import { useState } from "react";
import { Link, useSearchParams } from "wouter";
import type { Shapes } from "@/api/client";
import { editorPath } from "@/ui/links";
import { Page } from "@/ui/Page";
import { Empty, Loaded } from "@/ui/states";
import { byKind, kindTitle } from "../kinds";
import { type Outline, useOutline } from "../queries";
import { KindPicker } from "./KindPicker";
import classes from "./List.module.css";
import { Unsaved } from "./Unsaved";
import { WorkspaceProblems } from "./WorkspaceProblems";

type Entry = Shapes["OutlineEntry"];

export function DefinitionList() {
  const outline = useOutline();
  const [isPicking, setPicking] = useState(false);
  const actions = (
    <Button
      leftSection={<Plus size={16} />}
      disabled={!outline.data}
      onClick={() => setPicking(true)}
    >
      New definition
    </Button>
  );
  return (
    <Page title="Definitions" about="All that the workspace's files define." actions={actions}>
      <Loaded query={outline}>
        {(data) => (
          <>
            <WorkspaceProblems />
            <Unsaved />
            <Found outline={data} />
            <KindPicker kinds={data.kinds} opened={isPicking} close={() => setPicking(false)} />
          </>
        )}
      </Loaded>
    </Page>
  );
}

function Found({ outline }: { outline: Outline }) {
  const [search, setSearch] = useSearchParams();
  const [sought, kind] = [search.get("q") ?? "", search.get("kind")];
  const filter = (key: string, value: string | null) => {
    const entries = Object.entries({ ...Object.fromEntries(search), [key]: value ?? "" });
    setSearch(
      entries.filter(([, each]) => each),
      { replace: true },
    );
  };
  const words = sought.toLowerCase().split(/\s+/);
  const matches = (each: Entry) => {
    const text = `${each.name} ${each.kind} ${each.description} ${each.file ?? ""}`.toLowerCase();
    return (!kind || each.kind === kind) && words.every((word) => text.includes(word));
  };
  const sorted = outline.definitions.toSorted(
    (a, b) => byKind(a.kind, b.kind) || a.name.localeCompare(b.name),
  );
  const kinds = [...new Set(sorted.map((each) => each.kind))];
  const found = Map.groupBy(sorted.filter(matches), (each) => each.kind);
  return (
    <>
      <Group gap="xs">
        <TextInput
          flex="1 1 12rem"
          type="search"
          aria-label="Search definitions"
          placeholder="Search by name, description or file"
          leftSection={<Search size={16} />}
          value={sought}
          onChange={(event) => filter("q", event.currentTarget.value)}
        />
        <Select
          w={{ base: "100%", xs: 200 }}
          aria-label="Kind"
          placeholder="All kinds"
          searchable
          clearable
          data={kinds.map((value) => ({ value, label: kindTitle(value) }))}
          value={kind}
          onChange={(value) => filter("kind", value)}
        />
      </Group>
      {[...found].map(([each, entries]) => (
        <Section key={each} kind={each} entries={entries} />
      ))}
      {!found.size && (
        <Empty
          icon={SearchX}
          title="No definition matches"
          text="Try other words, or another kind."
        />
      )}
    </>
  );
}

function Section({ kind, entries }: { kind: string; entries: Entry[] }) {
  return (
    <Stack component="section" gap={6}>
      <Group gap="xs">
        <Title order={2} size="h3">
          {kindTitle(kind)}
        </Title>
        <Badge color="gray" size="sm">
          {entries.length}
        </Badge>
      </Group>
      <div className={classes.rows}>
        {entries.map(({ name, description, file }) => (
          <Link key={`${name} ${file}`} href={editorPath(kind, name)} className={classes.row}>
            <Text span size="sm" fw={600} truncate>
              {name}
            </Text>
            <Text span size="sm" c="dimmed" truncate className={classes.about}>
              {description}
            </Text>
            <Text span size="xs" c="dimmed" ta="right" truncate>
              {file ?? "Built in"}
            </Text>
          </Link>
        ))}
      </div>
    </Stack>
  );
}
