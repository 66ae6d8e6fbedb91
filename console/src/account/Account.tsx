import { Badge, Group, Stack, Text, Title } from "@mantine/core";
import type { ReactNode } from "react";
import { type Right, useMe } from "@/api/me";
import { Fact } from "@/build/overview/parts";
import { Page } from "@/ui/Page";
import { labelOf, textOf } from "@/ui/words";
import { Password } from "./Password";
import { Tokens } from "./Tokens";
import { PeriodChoice } from "./usage/period";
import { Report } from "./usage/Report";

const RIGHTS: Record<Right, string> = {
  read_traces: "Read everyone's runs",
  read_trace_data: "Read the data in them",
  edit_definitions: "Change definitions",
  try_as_others: "Try things as another user",
  monitor: "See everyone's usage",
};

export default function Account() {
  const { user, roles, rights, attributes, credential, has_password } = useMe();
  const ends = new Date(credential.expires_at);
  return (
    <Page title="Account" width="narrow">
      <Group gap="1rem 2.5rem" align="flex-start" style={{ overflowWrap: "anywhere" }}>
        <Fact label="User">{user}</Fact>
        <Fact label="Roles">
          <Badges all={roles} />
        </Fact>
        {Object.entries(attributes).map(([name, value]) => (
          <Fact key={name} label={labelOf(name)}>
            {[value].flat().map(textOf).join(", ")}
          </Fact>
        ))}
        <Fact
          label={
            credential.provider ? `Signed in with ${credential.provider} until` : "Signed in until"
          }
        >
          {ends.toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" })}
        </Fact>
      </Group>
      {rights.length > 0 && (
        <Fact label="Rights">
          <Badges all={rights.map((right) => RIGHTS[right])} />
        </Fact>
      )}
      <Section
        title="Password"
        about={
          has_password
            ? "Changing it signs you out everywhere else. Your API tokens stay valid."
            : "You have no password here. An administrator can send you a link that sets one."
        }
        action={has_password && <Password />}
      />
      <Section
        title="API tokens"
        about="A program that has one of these acts as you, with your rights."
      >
        <Tokens />
      </Section>
      <Section title="Your usage" about="What models have done for you." action={<PeriodChoice />}>
        <Report own by={["action", "model"]} />
      </Section>
    </Page>
  );
}

function Badges({ all }: { all: string[] }) {
  if (all.length === 0) return "None";
  return (
    <Group gap={4} mt={2}>
      {all.map((each) => (
        <Badge key={each} color="gray">
          {each}
        </Badge>
      ))}
    </Group>
  );
}

type SectionProps = { title: string; about: string; action?: ReactNode; children?: ReactNode };

function Section({ title, about, action, children }: SectionProps) {
  return (
    <Stack
      component="section"
      aria-label={title}
      pt="md"
      gap="sm"
      style={{ borderTop: "1px solid var(--line)" }}
    >
      <Group justify="space-between" gap="xs">
        <div>
          <Title order={2}>{title}</Title>
          <Text size="sm" c="dimmed">
            {about}
          </Text>
        </div>
        {action}
      </Group>
      {children}
    </Stack>
  );
}
