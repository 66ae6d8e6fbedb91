import {
  Alert,
  Button,
  Checkbox,
  Code,
  Group,
  Modal,
  NativeSelect,
  Stack,
  Text,
  Textarea,
} from "@mantine/core";
import { useMutation, useQueryClient } from "@tanstack/react-query";
import { type ReactNode, useState } from "react";
import { api, got, type Shapes } from "@/api/client";
import { useMay, useMe } from "@/api/me";
import { Failed } from "@/ui/states";
import classes from "./Trace.module.css";

type Props = { trace: Shapes["Trace"] };
type FormProps = Props & { close: () => void };

/** For a builder who may read the run's values: keep it as a test, or as an example. */
export function KeepButtons({ trace }: Props) {
  const [me, mayEdit, readsAll] = [useMe(), useMay("edit_definitions"), useMay("read_trace_data")];
  const [open, setOpen] = useState<"case" | "example">();
  const isOver = !["running", "cancelled"].includes(trace.status);
  if (!mayEdit || !isOver || !(readsAll || trace.user === me.user)) return null;
  const close = () => setOpen(undefined);
  return (
    <>
      <Button variant="default" onClick={() => setOpen("case")}>
        Save as a test…
      </Button>
      {trace.status === "done" && callsIn(trace).length > 0 && (
        <Button variant="default" onClick={() => setOpen("example")}>
          Use as an example…
        </Button>
      )}
      <Modal opened={open === "case"} onClose={close} title="Save as a test" size="lg">
        <CaseForm trace={trace} close={close} />
      </Modal>
      <Modal opened={open === "example"} onClose={close} title="Use as an example">
        <ExampleForm trace={trace} close={close} />
      </Modal>
    </>
  );
}

function CaseForm({ trace, close }: FormProps) {
  const [withEarlier, setWithEarlier] = useState(true);
  const params = { path: { id: trace.run } };
  const save = useMutation({
    mutationFn: () =>
      got(api.POST("/api/runs/{id}/eval-case", { params, body: { alone: !withEarlier } })),
  });
  if (save.data)
    return (
      <Saved close={close}>
        <Text size="sm" role="status" style={{ overflowWrap: "anywhere" }}>
          Saved. Replay it with <Code>deskhand eval {save.data.file} --replay</Code>
        </Text>
        {save.data.notes.map((note) => (
          <Alert key={note} color="yellow">
            {note}
          </Alert>
        ))}
        <pre className={classes.raw}>{save.data.text}</pre>
      </Saved>
    );
  return (
    <Asking save={save} close={close} label="Save the test">
      <Text size="sm">
        A new file in the workspace's <Code>evals</Code> folder will expect this outcome again. It
        holds the run's rows and the model's replies, for whoever can read that folder.
      </Text>
      {trace.conversation && (
        <Checkbox
          label="With the conversation's earlier messages"
          checked={withEarlier}
          onChange={(event) => setWithEarlier(event.currentTarget.checked)}
        />
      )}
    </Asking>
  );
}

function ExampleForm({ trace, close }: FormProps) {
  const [queries, actions] = [useQueryClient(), callsIn(trace)];
  const message = (trace.input as { message?: unknown } | null)?.message;
  const [ask, setAsk] = useState(typeof message === "string" ? message : "");
  const [action, setAction] = useState(actions.at(-1));
  const params = { path: { id: trace.run } };
  const save = useMutation({
    mutationFn: () => got(api.POST("/api/runs/{id}/example", { params, body: { ask, action } })),
    // An editor must not go on from the file as it was.
    onSuccess: () => queries.invalidateQueries(),
  });
  if (save.data)
    return (
      <Saved close={close}>
        <Text size="sm" role="status">
          Added to the examples of {save.data.action}, in {save.data.file}.
        </Text>
      </Saved>
    );
  return (
    <Asking save={save} close={close} label="Add the example">
      <Text size="sm">
        If this run was right, models can learn from it. They will be shown these words and the
        input of {action}, whoever asks them.
      </Text>
      {actions.length > 1 && (
        <NativeSelect
          label="Action"
          data={actions}
          value={action}
          onChange={(event) => setAction(event.currentTarget.value)}
        />
      )}
      <Textarea
        label="Request"
        description="It should state every value of the input by itself."
        required
        autosize
        data-autofocus
        value={ask}
        onChange={(event) => setAsk(event.currentTarget.value)}
      />
    </Asking>
  );
}

type FrameProps = { close: () => void; children: ReactNode };
type Saving = { mutate: () => void; isPending: boolean; error: Error | null };

function Asking({ save, close, label, children }: FrameProps & { save: Saving; label: string }) {
  return (
    <form
      onSubmit={(event) => {
        event.preventDefault();
        save.mutate();
      }}
    >
      <Stack>
        {children}
        <Failed error={save.error} />
        <Group justify="flex-end" gap="xs">
          <Button variant="default" onClick={close}>
            Cancel
          </Button>
          <Button type="submit" loading={save.isPending}>
            {label}
          </Button>
        </Group>
      </Stack>
    </form>
  );
}

function Saved({ close, children }: FrameProps) {
  return (
    <Stack>
      {children}
      <Group justify="flex-end">
        <Button onClick={close} autoFocus>
          Done
        </Button>
      </Group>
    </Stack>
  );
}

/** The actions that the user or the agents chose, and that were done. */
function callsIn({ steps: [first] }: Shapes["Trace"]): string[] {
  if (!first) return [];
  if (first.kind !== "agent") return [first.name];
  const { calls = [] } = (first.output ?? {}) as { calls?: { action: string; status: string }[] };
  return [...new Set(calls.filter(({ status }) => status === "done").map(({ action }) => action))];
}
