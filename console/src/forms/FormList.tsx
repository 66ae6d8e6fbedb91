import { Group, SimpleGrid, Stack, Text, TextInput, Title } from "@mantine/core";
import { useQuery } from "@tanstack/react-query";
import { ClipboardList, Search, SearchX, Sparkles } from "lucide-react";
import { Link, useSearchParams } from "wouter";
import { api, got, type Shapes } from "@/api/client";
import { formPath } from "@/ui/links";
import { Page } from "@/ui/Page";
import { Empty, Loaded } from "@/ui/states";
import classes from "./forms.module.css";
import { titleOf } from "./layout";

type Listed = Shapes["ListedForm"];

/** Other agents are for the chat. */
const GROUPS: [Listed["purpose"], string][] = [
  ["designed", "Your company's forms"],
  ["drafts", "Have something drafted"],
  ["changes", "Make a change"],
  ["reads", "Find something out"],
  ["operates", "More"],
];

export function FormList() {
  const [address, setAddress] = useSearchParams();
  const sought = address.get("q") ?? "";
  const forms = useQuery({ queryKey: ["forms"], queryFn: () => got(api.GET("/api/forms")) });
  return (
    <Page title="Forms" about="Everything that you may do, as fields to fill in.">
      <TextInput
        type="search"
        aria-label="Search the forms"
        placeholder="Search"
        maw="24rem"
        leftSection={<Search size={15} />}
        value={sought}
        onChange={({ target }) =>
          setAddress(target.value ? { q: target.value } : {}, { replace: true })
        }
      />
      <Loaded query={forms}>{({ items }) => <Groups forms={items} sought={sought} />}</Loaded>
    </Page>
  );
}

function Groups({ forms, sought }: { forms: Listed[]; sought: string }) {
  const words = sought.toLowerCase().split(/\s+/);
  const found = forms.filter((form) => {
    const said = `${form.name} ${titleOf(form)} ${form.description}`.toLowerCase();
    return words.every((word) => said.includes(word));
  });
  found.sort((a, b) => titleOf(a).localeCompare(titleOf(b)));
  const groups = GROUPS.map(([purpose, title]) => ({
    purpose,
    title,
    members: found.filter((form) => form.purpose === purpose),
  })).filter(({ members }) => members.length);
  if (!groups.length) {
    const text = "An administrator can add actions to one of your roles.";
    return sought ? (
      <Empty icon={SearchX} title="No form matches" text="Try fewer words." />
    ) : (
      <Empty icon={ClipboardList} title="There are no forms for you yet" text={text} />
    );
  }
  return groups.map(({ purpose, title, members }) =>
    purpose === "operates" ? (
      <details key={title} className={classes.more} open={!!sought || groups.length === 1}>
        <summary>
          <Title order={2} display="inline">
            {title}
          </Title>
        </summary>
        <Cards forms={members} />
      </details>
    ) : (
      <Stack key={title} component="section" gap="xs" my={4}>
        <Title order={2}>{title}</Title>
        <Cards forms={members} />
      </Stack>
    ),
  );
}

function Cards({ forms }: { forms: Listed[] }) {
  return (
    <SimpleGrid cols={{ base: 1, sm: 2, lg: 3 }} spacing="xs">
      {forms.map((form) => (
        <Card key={form.name} form={form} />
      ))}
    </SimpleGrid>
  );
}

function Card({ form }: { form: Listed }) {
  return (
    <Link href={formPath(form.name)} className={classes.card}>
      <Group gap={6} wrap="nowrap">
        <Text size="sm" fw={600} truncate>
          {titleOf(form)}
        </Text>
        {form.has_buttons && <Sparkles size={14} role="img" aria-label="With AI buttons" />}
      </Group>
      <Text size="sm" c="dimmed" lineClamp={2}>
        {form.description}
      </Text>
    </Link>
  );
}
