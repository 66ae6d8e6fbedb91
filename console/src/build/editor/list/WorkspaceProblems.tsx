import { Anchor, Group, Loader, Paper, Stack, Text } from "@mantine/core";
import { useQuery } from "@tanstack/react-query";
import { Check } from "lucide-react";
import { useState } from "react";
import { Link } from "wouter";
import { api, got } from "@/api/client";
import { Failed } from "@/ui/states";
import { counted } from "@/ui/words";
import { ProblemRow } from "../ProblemRow";
import { filePath } from "../queries";

const SHOWN_AT_FIRST = 5;

export function WorkspaceProblems() {
  const query = useQuery({
    queryKey: ["workspace-problems"],
    queryFn: async () => (await got(api.GET("/api/problems"))).problems,
    // The check asks every database, so it is not repeated at each glance.
    staleTime: 10_000,
  });
  const [showsAll, setShowsAll] = useState(false);
  if (query.error) {
    return (
      <Failed error={query.error} title="The workspace cannot be checked" retry={query.refetch} />
    );
  }
  const problems = query.data?.toSorted((a, b) => Number(a.advice) - Number(b.advice));
  if (!problems?.length) {
    return (
      <Group gap={6} c="dimmed" role="status" aria-busy={!problems}>
        {problems ? <Check size={15} /> : <Loader size={14} color="gray" />}
        <Text size="sm">
          {problems ? "The workspace has no problems" : "Checking the workspace"}
        </Text>
      </Group>
    );
  }
  const mistakes = problems.filter((each) => !each.advice).length;
  const shown = showsAll ? problems : problems.slice(0, SHOWN_AT_FIRST);
  return (
    <Paper component="section" aria-label="Problems" withBorder p="sm" bg="var(--panel)">
      <Stack gap={6}>
        <Text size="sm" fw={600}>
          {mistakes ? `The workspace has ${counted(mistakes, "mistake")}` : "Advice"}
        </Text>
        {shown.map(({ file, line, message, advice }) => (
          <ProblemRow key={`${file} ${line} ${message}`} advice={advice} message={message}>
            <Anchor component={Link} href={filePath(file, line)} size="sm">
              {file}:{line}
            </Anchor>
          </ProblemRow>
        ))}
        {shown.length < problems.length && (
          <Anchor
            component="button"
            type="button"
            size="sm"
            ta="left"
            onClick={() => setShowsAll(true)}
          >
            Show all {problems.length}
          </Anchor>
        )}
      </Stack>
    </Paper>
  );
}
