import { NavLink, Text, TextInput } from "@mantine/core";
import { useDebouncedValue } from "@mantine/hooks";
import { Search } from "lucide-react";
import { useState } from "react";
import { Link } from "wouter";
import { api, got, type Shapes } from "@/api/client";
import { useListing } from "@/api/listing";
import { chatPath } from "@/ui/links";
import { Loaded, More } from "@/ui/states";
import classes from "./Chat.module.css";
import { LONGEST_NAME } from "./Name";

type Props = { current?: string; onOpen?: () => void };

export function History({ current, onOpen }: Props) {
  const [typed, setTyped] = useState("");
  const [search] = useDebouncedValue(typed.trim(), 200);
  const listing = useListing(["conversations", "named", search], (cursor) =>
    got(api.GET("/api/conversations", { params: { query: { cursor, search } } })),
  );
  return (
    <>
      <TextInput
        type="search"
        aria-label="Search your chats by name"
        placeholder="Search chats"
        leftSection={<Search size={15} />}
        maxLength={LONGEST_NAME}
        value={typed}
        onChange={({ target }) => setTyped(target.value)}
      />
      <div className={classes.list}>
        <Loaded query={listing}>
          {(all) =>
            all.length === 0 ? (
              <Text size="sm" c="dimmed" p="sm">
                {search ? "No chat has that in its name." : "Your chats will be listed here."}
              </Text>
            ) : (
              [...Map.groupBy(all, ageOf)].map(([age, conversations]) => (
                <Period key={age} {...{ age, conversations, current, onOpen }} />
              ))
            )
          }
        </Loaded>
        <More query={listing} />
      </div>
    </>
  );
}

type PeriodProps = Props & { age: string; conversations: Shapes["Conversation"][] };

function Period({ age, conversations, current, onOpen }: PeriodProps) {
  return (
    <div>
      <Text size="xs" fw={600} c="dimmed" px="sm" mt="sm" mb={4}>
        {age}
      </Text>
      {conversations.map(({ conversation, name, type }) => (
        <NavLink
          key={conversation}
          component={Link}
          href={chatPath(conversation)}
          label={name}
          description={type === "automation" && "Background task"}
          title={name}
          noWrap
          color="gray"
          active={conversation === current}
          aria-current={conversation === current ? "page" : undefined}
          className={classes.entry}
          onClick={onOpen}
        />
      ))}
    </div>
  );
}

function ageOf({ used_at }: Shapes["Conversation"]): string {
  const midnight = (moment: Date) => moment.setHours(0, 0, 0, 0);
  const days = Math.round((midnight(new Date()) - midnight(new Date(used_at))) / 86_400_000);
  if (days < 2) return days < 1 ? "Today" : "Yesterday";
  return days < 8 ? "Last 7 days" : "Earlier";
}
