import { ActionIcon, Button, Group, Stack, Text, Textarea } from "@mantine/core";
import { useMutation, useQuery, useQueryClient } from "@tanstack/react-query";
import { ThumbsDown, ThumbsUp } from "lucide-react";
import { type ReactNode, useState } from "react";
import { api, got, type Shapes } from "@/api/client";
import { ofRun, type Result, recapOf } from "@/runs/queries";
import { Failed } from "@/ui/states";

type Given = Shapes["OwnFeedback"];

const LONGEST_COMMENT = 5000;
const THUMBS = [
  { thumb: "up", label: "Good answer", Icon: ThumbsUp },
  { thumb: "down", label: "Bad answer", Icon: ThumbsDown },
] as const;

function useFeedback(result: Result) {
  const queries = useQueryClient();
  const [run, recap] = [ofRun(result.run ?? ""), recapOf(result)];
  const save = useMutation({
    mutationFn: async (body: Given | null) =>
      body
        ? got(api.PUT("/api/runs/{id}/feedback", { ...run, body }))
        : api.DELETE("/api/runs/{id}/feedback", run).then(() => null),
    scope: { id: `feedback ${result.run}` },
    onSuccess: (feedback) =>
      queries.setQueryData(recap.queryKey, (known) => known && { ...known, feedback }),
  });
  const saved = useQuery(recap).data?.feedback;
  return { save, given: save.isPending ? save.variables : saved };
}

/** A thumb is saved at once, and a comment may follow. `children` are more buttons for the row. */
export function Thumbs({ result, children }: { result: Result; children: ReactNode }) {
  const { save, given } = useFeedback(result);
  const [comment, setComment] = useState<string>();

  function press(thumb: Given["thumb"]) {
    const kept = given?.comment ?? "";
    save.mutate(given?.thumb === thumb ? null : { thumb, comment: kept });
    setComment(given?.thumb === thumb ? undefined : (comment ?? kept));
  }

  return (
    <Stack gap={6}>
      <Group gap={0} ml={-6}>
        {THUMBS.map(({ thumb, label, Icon }) => (
          <ActionIcon
            key={thumb}
            variant={given?.thumb === thumb ? "light" : "subtle"}
            color={given?.thumb === thumb ? "blue" : "gray"}
            title={label}
            aria-label={label}
            aria-pressed={given?.thumb === thumb}
            onClick={() => press(thumb)}
          >
            <Icon size={15} />
          </ActionIcon>
        ))}
        {children}
        <Text size="xs" c="dimmed" ml="xs" role="status">
          {save.isSuccess && given?.comment && comment === undefined && "Your comment was sent."}
        </Text>
      </Group>
      {given && comment !== undefined && (
        <Stack gap="xs" maw="32rem">
          <Textarea
            label={given.thumb === "up" ? "What was good?" : "What went wrong?"}
            description="Optional. Builders who may read this run's data will see it, with the run."
            autosize
            minRows={2}
            maxRows={8}
            maxLength={LONGEST_COMMENT}
            value={comment}
            onChange={({ target }) => setComment(target.value)}
          />
          <Group gap="xs">
            <Button
              size="xs"
              disabled={comment.trim() === given.comment}
              onClick={() =>
                save.mutate({ ...given, comment }, { onSuccess: () => setComment(undefined) })
              }
            >
              Send comment
            </Button>
            <Button size="xs" variant="default" onClick={() => setComment(undefined)}>
              No comment
            </Button>
          </Group>
        </Stack>
      )}
      <Failed error={save.error} />
    </Stack>
  );
}
