import { Alert, Anchor, Text } from "@mantine/core";
import { Link } from "wouter";
import { runPath } from "@/ui/links";
import { labelOf } from "@/ui/words";
import { Folded } from "../Folded";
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
      {hasParts(waiting.input) && <Input input={waiting.input} waiting={waiting} />}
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

/** A write's changes say all that it does, so the lists in its input are folded away. */
function Input({ input, waiting: { names, changes } }: { input: object; waiting: Waiting }) {
  const entries = Object.entries(input);
  const folded = changes ? entries.filter(([, value]) => hasParts(value)) : [];
  const plain = entries.filter((entry) => !folded.includes(entry));
  return (
    <div>
      {plain.length > 0 && <Values value={Object.fromEntries(plain)} names={names} />}
      {folded.length > 0 && (
        <Folded title={folded.map(([name]) => labelOf(name)).join(", ")}>
          <Values value={Object.fromEntries(folded)} names={names} />
        </Folded>
      )}
    </div>
  );
}
