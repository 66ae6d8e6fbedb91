import {
  Badge,
  Drawer,
  Group,
  SegmentedControl,
  Select,
  Text,
  UnstyledButton,
} from "@mantine/core";
import { SearchX } from "lucide-react";
import { useState } from "react";
import type { Shapes } from "@/api/client";
import { Page } from "@/ui/Page";
import { Empty, Loaded, More } from "@/ui/states";
import { counted } from "@/ui/words";
import { ActionDetails } from "./ActionDetails";
import classes from "./Overview.module.css";
import { Fact, Rows, SearchBox, WritesBadge } from "./parts";
import { matches, useCatalogue, useInAddress } from "./queries";

type Entry = Shapes["CatalogueEntry"];

const ROWS_AT_ONCE = 40;
const EFFECTS = [
  { value: "", label: "All" },
  { value: "reads", label: "Reads" },
  { value: "writes", label: "Writes" },
];

export default function Catalogue() {
  return (
    <Page title="Actions" about="All that agents, workflows, forms and programs can call.">
      <Loaded query={useCatalogue()}>{(all) => <Listed all={all} />}</Loaded>
    </Page>
  );
}

function Listed({ all }: { all: Entry[] }) {
  const [search, setSearch] = useInAddress("search");
  const [kind, setKind] = useInAddress("kind");
  const [effect, setEffect] = useInAddress("effect");
  const [opened, open] = useInAddress("action");
  const hits = all.filter(
    (each) =>
      matches(search, each.name, each.kind, each.description, ...each.roles, ...each.agents) &&
      (!kind || each.kind === kind) &&
      (!effect || each.writes === (effect === "writes")),
  );
  const shown = [...new Set([...hits.filter(({ name }) => matches(search, name)), ...hits])];
  const [most, setMost] = useState(ROWS_AT_ONCE);
  const rest = {
    hasNextPage: shown.length > most,
    isFetchingNextPage: false,
    fetchNextPage: () => setMost(most * 3),
  };
  const kinds = [...new Set(all.map((each) => each.kind))].sort();
  const chosen = all.find(({ name }) => name === opened);
  return (
    <>
      <Group gap="xs">
        <SearchBox label="Search actions" value={search} onChange={setSearch} />
        <Select
          aria-label="Kind"
          placeholder="Every kind"
          w="10rem"
          clearable
          data={kinds}
          value={kind || null}
          onChange={setKind}
        />
        <SegmentedControl aria-label="Effect" data={EFFECTS} value={effect} onChange={setEffect} />
      </Group>
      <Text size="xs" c="dimmed" role="status" mb={-8}>
        {counted(shown.length, "action")}
      </Text>
      {shown.length === 0 ? (
        <Empty icon={SearchX} title="No action matches" text="Try fewer words, or another kind." />
      ) : (
        <Rows label="Actions">
          {shown.slice(0, most).map((each) => (
            <Row key={each.name} entry={each} onOpen={() => open(each.name)} />
          ))}
        </Rows>
      )}
      <More query={rest} />
      <Drawer opened={Boolean(chosen)} onClose={() => open(null)} title={chosen?.name}>
        {chosen && <ActionDetails entry={chosen} />}
      </Drawer>
    </>
  );
}

function Row({ entry, onOpen }: { entry: Entry; onOpen: () => void }) {
  return (
    <li>
      <UnstyledButton className={classes.row} onClick={onOpen}>
        <div>
          <Group gap="2px 8px">
            <Text size="sm" fw={600}>
              {entry.name}
            </Text>
            <Badge color="gray">{entry.kind}</Badge>
            <WritesBadge writes={entry.writes} />
          </Group>
          <Text size="sm" c="dimmed" lineClamp={1}>
            {entry.description}
          </Text>
        </div>
        <Fact label="Who may call it">
          {entry.for_everyone ? "Everyone" : entry.roles.join(", ") || "Only admin"}
        </Fact>
        <Fact label="Agents">{entry.agents.join(", ") || "None"}</Fact>
      </UnstyledButton>
    </li>
  );
}
