import { Anchor, Box, Group, Stack, Text, Title } from "@mantine/core";
import { useDocumentTitle } from "@mantine/hooks";
import { ChevronLeft } from "lucide-react";
import type { ReactNode } from "react";
import { Link } from "wouter";

type Props = {
  title: string;
  about?: ReactNode;
  /** The page above this one. */
  back?: { href: string; label: string };
  actions?: ReactNode;
  /** `full` also takes the window's height, for a child with `flex={1}` that scrolls by itself. */
  width?: "narrow" | "wide" | "full";
  children: ReactNode;
};

const WIDTHS = { narrow: "48rem", wide: "72rem", full: undefined };

export function usePageTitle(title: string) {
  useDocumentTitle(`${title} · Deskhand`);
}

export function Page({ title, about, back, actions, width = "wide", children }: Props) {
  usePageTitle(title);
  const height = width === "full" ? "100%" : undefined;
  return (
    <Stack maw={WIDTHS[width]} h={height} mx="auto" p={{ base: "md", sm: "lg" }}>
      <Group justify="space-between" align="flex-end" gap="sm">
        <Box miw={0}>
          {back && (
            <Anchor component={Link} href={back.href} size="sm" c="dimmed" display="inline-block">
              <Group gap={2} ml={-4}>
                <ChevronLeft size={15} />
                {back.label}
              </Group>
            </Anchor>
          )}
          <Title order={1} style={{ overflowWrap: "anywhere" }}>
            {title}
          </Title>
          {about && (
            <Text component="div" size="sm" c="dimmed" mt={2}>
              {about}
            </Text>
          )}
        </Box>
        {actions && <Group gap="xs">{actions}</Group>}
      </Group>
      {children}
    </Stack>
  );
}
