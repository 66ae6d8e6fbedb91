import { Alert, Anchor, Box, Stack, Text, ThemeIcon, UnstyledButton } from "@mantine/core";
import { useQuery } from "@tanstack/react-query";
import { CheckCheck, Hourglass } from "lucide-react";
import { useEffect, useRef, useState } from "react";
import { Link, useSearchParams } from "wouter";
import { api, got, type Shapes } from "@/api/client";
import { useListing } from "@/api/listing";
import { useMe } from "@/api/me";
import { WaitingCard } from "@/runs/WaitingCard";
import { runPath } from "@/ui/links";
import { StatusBadge } from "@/ui/StatusBadge";
import { Empty, Loaded, More } from "@/ui/states";
import { When } from "@/ui/When";
import { headlineOf, PAUSE_ICONS } from "./answering/pauses";
import classes from "./List.module.css";
import { INBOX, intervalFor, REFRESH_MS, standingQuery } from "./queries";
import { SourceLink } from "./SourceLink";
import { useSeen } from "./useSeen";
import { gistOf } from "./Values";

type Entry = Shapes["WaitingRun"];

const NOTHING_FOR_ME = {
  icon: CheckCheck,
  title: "Nothing needs you",
  text: "Approvals, tasks and questions for you appear here.",
};
const NOTHING_ELSE = {
  icon: Hourglass,
  title: "Nothing is waiting",
  text: "Your requests appear here while they wait for another person, a time or an event.",
};

export function WaitingList({ forMe }: { forMe: boolean }) {
  const waiting = useListing(
    [INBOX, "waiting", forMe],
    (cursor) => got(api.GET("/api/waiting", { params: { query: { cursor, for_me: forMe } } })),
    { refetchInterval: REFRESH_MS },
  );
  const [answered, setAnswered] = useState<Entry>();
  return (
    <Stack gap="sm">
      {answered && <Answered key={answered.waiting.id} entry={answered} />}
      <Loaded query={waiting}>
        {(entries) =>
          entries.length === 0 ? (
            <Empty {...(forMe ? NOTHING_FOR_ME : NOTHING_ELSE)} />
          ) : (
            <ul className={classes.list}>
              {entries.map((entry) => (
                <Row key={entry.run} entry={entry} onAnswered={() => setAnswered(entry)} />
              ))}
            </ul>
          )
        }
      </Loaded>
      <More query={waiting} />
    </Stack>
  );
}

function Row({ entry, onAnswered }: { entry: Entry; onAnswered: () => void }) {
  const [{ run, waiting }, [search, setSearch]] = [entry, useSearchParams()];
  const [isOpen, Icon] = [search.get("open") === run, PAUSE_ICONS[waiting.type]];
  const show = (shown: boolean) => setSearch(shown ? { open: run } : {}, { replace: true });
  const isMine = entry.user === useMe().user;
  return (
    <li>
      <div className={classes.row}>
        <ThemeIcon
          variant="light"
          color={entry.may_answer ? "yellow" : "gray"}
          size={32}
          radius="xl"
        >
          <Icon size={17} />
        </ThemeIcon>
        <UnstyledButton
          className={classes.main}
          aria-expanded={isOpen}
          onClick={() => show(!isOpen)}
        >
          <Text component="div" size="sm" fw={600}>
            {headlineOf({ ...waiting, action: waiting.action ?? entry.action })}
          </Text>
          {!isOpen && (
            <Text component="div" size="sm" truncate>
              {gistOf(waiting.input, waiting.names) || waiting.text.slice(0, 200)}
            </Text>
          )}
          <Text component="div" size="xs" c="dimmed">
            {!isMine && `From ${entry.user} · `}
            <When at={entry.asked_at} />
          </Text>
        </UnstyledButton>
        <SourceLink
          of={isMine ? entry : { ...entry, conversation: null }}
          size="compact-sm"
          className={classes.beside}
        />
      </div>
      {isOpen && (
        <Stack px={14} pt={4} pb="sm" gap="sm">
          <WaitingCard
            bare
            run={run}
            waiting={waiting}
            onAnswered={() => {
              show(false);
              onAnswered();
            }}
          />
          <Box>
            <Anchor component={Link} href={runPath(run)} size="xs">
              Open on its own page
            </Anchor>
          </Box>
        </Stack>
      )}
    </li>
  );
}

/** The row has gone, so this takes the focus, and tells what became of the run. */
function Answered({ entry: { run, waiting } }: { entry: Entry }) {
  const { data } = useQuery({
    ...standingQuery(run),
    refetchInterval: ({ state }) => intervalFor(state.data?.status),
  });
  useSeen(run, data?.status);
  const link = useRef<HTMLAnchorElement>(null);
  useEffect(() => link.current?.focus(), []);
  return (
    <Alert color="gray" py="xs" role="status">
      You answered{" "}
      <Anchor ref={link} component={Link} href={runPath(run)} inherit underline="always">
        {headlineOf(waiting)}
      </Anchor>
      . {data && <StatusBadge status={data.status} />}
    </Alert>
  );
}
