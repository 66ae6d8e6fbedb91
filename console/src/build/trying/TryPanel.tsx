import { Alert, Anchor, Group, Select, Stack, Text, Title } from "@mantine/core";
import { FlaskConical } from "lucide-react";
import { useState } from "react";
import { Link } from "wouter";
import { ApiError, type Shapes } from "@/api/client";
import { useMay, useMe } from "@/api/me";
import type { Draft } from "@/build/editor/draft";
import { usePeople } from "@/build/overview/queries";
import { learnerPath } from "@/learning/queries";
import { TryContext } from "@/ui/AiMark";
import { Empty, Failed, Loading } from "@/ui/states";
import { type TryOf, useOffer } from "./queries";
import { TryAction } from "./TryAction";
import { TryChat } from "./TryChat";
import classes from "./Trying.module.css";
import { TrySync } from "./TrySync";

const TRIED_THROUGH_ANOTHER = ["embedding", "skill", "toolset"];
const LEARNERS = ["predictor", "anomaly"];
const OUTLASTING_A_TRY = ["case", "cmmn"];

/** Tries a definition with its unsaved changes. Shows nothing for a kind that cannot be tried. */
export function TryPanel({ draft }: { draft: Draft }) {
  const keys = (draft.schema.properties ?? {}) as object;
  const offersActions = ["examples", "operations", "tools"].some((key) => key in keys);
  const canBeTried = offersActions || TRIED_THROUGH_ANOTHER.includes(draft.kind);
  return canBeTried && !OUTLASTING_A_TRY.includes(draft.kind) ? <Panel draft={draft} /> : null;
}

function Panel({ draft }: { draft: Draft }) {
  const [user, setUser] = useState(useMe().user);
  const files = draft.isSaved ? {} : { [draft.file.file]: draft.file.text };
  const of = { kind: draft.kind, name: String(draft.value.name ?? draft.name), files, user };
  const { offer, error, refetch } = useOffer(of);
  const isMistaken = !of.name || (error instanceof ApiError && [404, 422].includes(error.status));
  return (
    <section className={classes.panel} aria-label="Try it out">
      <Group justify="space-between" wrap="nowrap" className={classes.head}>
        <div>
          <Title order={2}>Try it out</Title>
          <Text size="xs" c="dimmed">
            {draft.isSaved ? "As it is saved" : "With your unsaved changes"}
          </Text>
        </div>
        {useMay("try_as_others") && <AsUser user={user} onChange={setUser} />}
      </Group>
      <Stack gap="xs" className={classes.notices}>
        {isMistaken && offer && <Alert color="yellow">Mend the mistakes to try it again.</Alert>}
        {!isMistaken && <Failed error={error} retry={refetch} />}
        {offer && offer.left_out.length > 0 && (
          <Alert color="yellow">
            Changes to {offer.left_out.join(", ")} count only once they are saved.
          </Alert>
        )}
      </Stack>
      {offer ? (
        <TryContext value={of}>
          <Offered of={of} offer={offer} />
        </TryContext>
      ) : isMistaken ? (
        <Empty
          icon={FlaskConical}
          title="Not ready yet"
          text="Once it has no mistakes, you can try it here without saving."
        />
      ) : (
        !error && <Loading />
      )}
    </section>
  );
}

function AsUser({ user, onChange }: { user: string; onChange: (user: string) => void }) {
  const { user: me } = useMe();
  const names = usePeople().data?.users.map(({ name }) => name) ?? [];
  return (
    <Select
      aria-label="Try as"
      size="xs"
      w="10rem"
      searchable
      allowDeselect={false}
      leftSection={<Text size="xs">As</Text>}
      data={[...new Set([me, ...names])]}
      value={user}
      onChange={(chosen) => chosen && onChange(chosen)}
    />
  );
}

function Offered({ of, offer }: { of: TryOf; offer: Shapes["TryOffer"] }) {
  const [chosen, choose] = useState<string | null>(null);
  const actions = offer.actions.filter(({ name }) => !(of.kind === "prompt" && name === of.name));
  const action = actions.find(({ name }) => name === chosen) ?? actions[0];
  if (!action) {
    const text = "Save it first, or give it to an agent.";
    return <Empty icon={FlaskConical} title="Nothing to try yet" text={text} />;
  }
  const picker = actions.length > 1 && (
    <Select
      label={action.kind === "agent" ? "Agent" : "Action"}
      allowDeselect={false}
      data={actions.map(({ name }) => name)}
      value={action.name}
      onChange={choose}
    />
  );
  const refusal = action.refusal && <Alert color="yellow">{action.refusal}</Alert>;
  if (action.kind === "agent") {
    return (
      <>
        <Stack gap="xs" className={classes.notices}>
          {picker}
          {refusal}
        </Stack>
        <TryChat key={`${action.name} ${of.user}`} of={of} agent={action.name} />
      </>
    );
  }
  return (
    <Stack className={classes.body}>
      {LEARNERS.includes(of.kind) && action.is_saved && (
        <Anchor component={Link} href={learnerPath(of.name)} size="sm">
          Train it, and see its models
        </Anchor>
      )}
      {offer.sync && <TrySync of={of} action={offer.sync} />}
      {picker}
      {refusal}
      <TryAction key={action.name.replace(of.name, "")} of={of} action={action} />
    </Stack>
  );
}
