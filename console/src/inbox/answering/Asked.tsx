import { Alert, Anchor, Text } from "@mantine/core";
import { Link } from "wouter";
import { runPath } from "@/ui/links";
import { hasParts, LongText, Values } from "../Values";
import { Changes } from "./Changes";
import type { Waiting } from "./pauses";

/** What a pause says, without the means to answer. */
export function Asked({ waiting }: { waiting: Waiting }) {
  if (waiting.type !== "approval" || !waiting.action) {
    return (
      <Text size="sm">
        <LongText text={waiting.text} />
      </Text>
    );
  }
  return (
    <>
      {waiting.again && (
        <Alert color="yellow" p="xs" role="note">
          What was approved has changed since, so nothing was done. This is how it reads now.
        </Alert>
      )}
      {waiting.trying && (
        <Alert color="yellow" p="xs" role="note">
          This is a try, but approving makes the change for real.
        </Alert>
      )}
      {hasParts(waiting.input) || waiting.changes ? (
        <Text size="sm">
          <b>{waiting.requester}</b> asks for this:
        </Text>
      ) : (
        <Text size="sm">
          <LongText text={waiting.text} />
        </Text>
      )}
      {hasParts(waiting.input) && <Values value={waiting.input} names={waiting.names} />}
      {waiting.changes && <Changes changes={waiting.changes} totals={waiting.totals ?? []} />}
      {waiting.also_waiting?.map((run) => (
        <Alert key={run} color="yellow" p="xs" role="note">
          This does not replace{" "}
          <Anchor component={Link} href={runPath(run)} inherit c="inherit" underline="always">
            an earlier request
          </Anchor>{" "}
          from the same chat. If both are approved, both are done.
        </Alert>
      ))}
    </>
  );
}
