import { Modal, SimpleGrid, Stack, Text, TextInput, Title } from "@mantine/core";
import { Search, SearchX } from "lucide-react";
import { useState } from "react";
import { Link } from "wouter";
import { newDefinitionPath } from "@/ui/links";
import { Empty } from "@/ui/states";
import { byKind, groupOf, kindTitle } from "../kinds";
import { firstSentence, Prose } from "../Prose";
import type { Outline } from "../queries";
import classes from "./List.module.css";

type Props = { kinds: Outline["kinds"]; opened: boolean; close: () => void };

export function KindPicker({ kinds, opened, close }: Props) {
  const [sought, setSought] = useState("");
  const holds = (text: string) => text.toLowerCase().includes(sought.trim().toLowerCase());
  const found = kinds
    .filter(({ name, description }) => holds(`${name} ${kindTitle(name)} ${description}`))
    .sort((a, b) => byKind(a.name, b.name));
  return (
    <Modal opened={opened} onClose={close} title="New definition" size="56rem" centered={false}>
      <Stack>
        <TextInput
          data-autofocus
          type="search"
          aria-label="Search kinds"
          placeholder="What do you want to make?"
          leftSection={<Search size={16} />}
          value={sought}
          onChange={(event) => setSought(event.currentTarget.value)}
        />
        {[...Map.groupBy(found, (each) => groupOf(each.name))].map(([group, members]) => (
          <Stack key={group} gap={6}>
            <Title order={3} size="sm" c="dimmed">
              {group}
            </Title>
            <SimpleGrid cols={{ base: 1, xs: 2, md: 3 }} spacing="xs">
              {members.map(({ name, description }) => (
                <Link key={name} href={newDefinitionPath(name)} className={classes.kind}>
                  <Text size="sm" fw={600}>
                    {kindTitle(name)}
                  </Text>
                  <Text size="xs" c="dimmed" lineClamp={2}>
                    <Prose text={firstSentence(description)} />
                  </Text>
                </Link>
              ))}
            </SimpleGrid>
          </Stack>
        ))}
        {!found.length && <Empty icon={SearchX} title="No kind matches" />}
      </Stack>
    </Modal>
  );
}
