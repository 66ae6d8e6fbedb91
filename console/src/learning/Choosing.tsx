import { Button } from "@mantine/core";
import { useState } from "react";
import type { Json } from "@/api/client";
import { useOperation } from "./operations";
import { Confirm } from "./parts";
import { type Learner, type Model, may } from "./queries";

export function Activate({ learner, candidate }: { learner: Learner; candidate: Model }) {
  return (
    <Choice
      learner={learner}
      operation="activate"
      input={{ candidate: candidate.name }}
      verb="Activate"
      title={`Activate the ${candidate.name} model?`}
      text={`Everyone who uses ${learner.name} gets its predictions from now on. The other candidates are discarded. A model that was in use is kept, so that you can go back to it.`}
      isAdvised={candidate.best}
    />
  );
}

export function Discard({ learner }: { learner: Learner }) {
  return (
    <Choice
      learner={learner}
      operation="discard"
      verb="Discard all"
      title="Discard the candidates?"
      text="Only a new training makes others. A model that is in use stays so."
    />
  );
}

export function GoBack({ learner, previous }: { learner: Learner; previous: Model }) {
  return (
    <Choice
      learner={learner}
      operation="rollback"
      verb="Go back"
      title={`Go back to the previous ${previous.name} model?`}
      text="It changes places with the model in use, so you can undo this in the same way."
    />
  );
}

type Props = {
  learner: Learner;
  operation: string;
  input?: Json;
  verb: string;
  title: string;
  text: string;
  isAdvised?: boolean;
};

function Choice({ learner, operation, input = {}, verb, title, text, isAdvised }: Props) {
  const [isAsking, setAsking] = useState(false);
  const call = useOperation(`${learner.name}.${operation}`);
  if (!may(learner, operation)) return null;

  function close() {
    setAsking(false);
    call.reset();
  }

  return (
    <>
      <Button size="xs" variant={isAdvised ? "filled" : "default"} onClick={() => setAsking(true)}>
        {verb}
      </Button>
      {isAsking && (
        <Confirm
          {...{ title, verb }}
          isPending={call.isPending}
          error={call.error ?? call.data?.error}
          onConfirm={() => call.mutate(input, { onSuccess: ({ error }) => error || close() })}
          onClose={close}
        >
          {text}
        </Confirm>
      )}
    </>
  );
}
