import { Anchor, Group, Paper, SegmentedControl, Stack, Text, ThemeIcon } from "@mantine/core";
import { ThumbsDown, ThumbsUp } from "lucide-react";
import { Link, useSearchParams } from "wouter";
import { api, got, type Shapes } from "@/api/client";
import { useListing } from "@/api/listing";
import { tracePath } from "@/ui/links";
import { Empty, Loaded, More } from "@/ui/states";
import { When } from "@/ui/When";

type Props = { run?: string };

const FILTERS = [
  { value: "", label: "All" },
  { value: "down", label: "Thumbs down" },
  { value: "up", label: "Thumbs up" },
];

/** The thumbs that people gave, for builders: all of them, or those of one run. */
export function FeedbackList({ run }: Props) {
  const [search, setSearch] = useSearchParams();
  const thumb = run
    ? undefined
    : (["up", "down"] as const).find((it) => it === search.get("thumb"));
  const listing = useListing(["feedback", run, thumb], (cursor) =>
    got(api.GET("/api/feedback", { params: { query: { cursor, run, thumb } } })),
  );
  if (run) return listing.data?.map((given) => <Entry key={given.run} given={given} />);

  function filter(chosen: string) {
    const others = [...search].filter(([name]) => name !== "thumb");
    setSearch(chosen ? [...others, ["thumb", chosen]] : others, { replace: true });
  }

  return (
    <Stack gap="xs">
      <SegmentedControl data={FILTERS} value={thumb ?? ""} onChange={filter} w="fit-content" />
      <Loaded query={listing}>
        {(all) =>
          all.length === 0 ? (
            <Empty
              icon={thumb === "down" ? ThumbsDown : ThumbsUp}
              title="No feedback yet"
              text="When someone gives an answer in the chat a thumb up or down, it is listed here."
            />
          ) : (
            all.map((given) => <Entry key={given.run} given={given} withLink />)
          )
        }
      </Loaded>
      <More query={listing} />
    </Stack>
  );
}

function Entry({ given, withLink }: { given: Shapes["ListedFeedback"]; withLink?: boolean }) {
  const { run, user, action, thumb, comment, message, given_at } = given;
  const Icon = thumb === "up" ? ThumbsUp : ThumbsDown;
  return (
    <Paper withBorder p="sm">
      <Group gap="sm" wrap="nowrap" align="flex-start">
        <ThemeIcon variant="light" radius="xl" color={thumb === "up" ? "green" : "red"}>
          <Icon size={15} role="img" aria-label={`Thumb ${thumb}`} />
        </ThemeIcon>
        <Stack gap={2} miw={0} style={{ overflowWrap: "anywhere" }}>
          {withLink && (
            <Anchor component={Link} href={tracePath(run)} size="sm" fw={500} lineClamp={2}>
              {message ?? `A run of ${action}`}
            </Anchor>
          )}
          <Text size="sm" c={comment ? undefined : "dimmed"} style={{ whiteSpace: "pre-wrap" }}>
            {comment === null
              ? "Its comment needs the right read_trace_data."
              : comment || "No comment."}
          </Text>
          <Text size="xs" c="dimmed">
            {user} · {action} · <When at={given_at} />
          </Text>
        </Stack>
      </Group>
    </Paper>
  );
}
