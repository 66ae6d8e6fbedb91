import { Button, Group, Stack, Text } from "@mantine/core";
import { useMutation } from "@tanstack/react-query";
import { Sparkles, Undo2 } from "lucide-react";
import { useState } from "react";
import { api, got, type Json, type Shapes } from "@/api/client";
import { RunView } from "@/runs/RunView";
import { AiMark } from "@/ui/AiMark";
import { Failed } from "@/ui/states";
import { labelOf } from "@/ui/words";
import { useStart } from "./useStart";

type Props = {
  form: string;
  button: Shapes["FormButton"];
  disabled?: boolean;
  /** The fields' values at the moment of a press. */
  read: () => Json | Promise<Json>;
  onFill: (values: Json) => void;
  /** The labels of the fields that still hold what it filled in. */
  filled: string[];
  onUndo: () => void;
};

export function AiButton({ form, button, disabled, read, onFill, filled, onUndo }: Props) {
  const path = { name: form, button: button.name };
  const [run, setRun] = useState<{ id: string; hasEnded?: boolean }>();
  const start = useStart(
    ({ body, header }) =>
      got(api.POST("/api/forms/{name}/buttons/{button}", { params: { path, header }, body })),
    (id) => setRun({ id }),
  );
  const press = useMutation({
    mutationFn: async () => {
      const values = Object.entries(await read()).filter(([name]) => button.reads.includes(name));
      await start.mutateAsync(Object.fromEntries(values));
    },
  });
  const filling = useMutation({
    mutationFn: (id: string) => {
      const params = { path: { ...path, id } };
      return got(api.GET("/api/forms/{name}/buttons/{button}/runs/{id}", { params }));
    },
    onSuccess: ({ values }) => onFill(values),
  });
  const isEmpty = filling.data && !Object.keys(filling.data.values).length;
  const isBusy = press.isPending || filling.isPending || (run && !run.hasEnded);
  const follow = ({ status }: Shapes["Result"]) => {
    if (!run) return;
    setRun({ id: run.id, hasEnded: status !== "waiting" && status !== "running" });
    if (status === "done" && filling.isIdle) filling.mutate(run.id);
  };
  const again = () => {
    if (isBusy) return;
    setRun(undefined);
    filling.reset();
    press.mutate();
  };
  return (
    <Stack gap="xs">
      <Group gap="xs">
        {/* A button that is disabled would lose the keyboard's focus. */}
        <Button
          variant="light"
          leftSection={<Sparkles size={16} />}
          disabled={disabled}
          aria-disabled={!!isBusy}
          data-disabled={isBusy || disabled || undefined}
          onClick={again}
        >
          {button.label ?? labelOf(button.name)}
        </Button>
        <AiMark action={button.action} />
        {filled.length > 0 && (
          <Button
            size="compact-sm"
            variant="subtle"
            leftSection={<Undo2 size={14} />}
            disabled={disabled}
            onClick={onUndo}
          >
            Undo
          </Button>
        )}
      </Group>
      <Text role="status" size="sm" c="dimmed" mt={isEmpty || filled.length ? 0 : "-xs"}>
        {isEmpty && "It gave nothing to fill in."}
        {!isEmpty && filled.length > 0 && `Filled in by AI, for you to check: ${filled.join(", ")}`}
      </Text>
      <Failed error={press.error} />
      <Failed error={filling.error} retry={() => run && filling.mutate(run.id)} />
      {run && (filling.isIdle || isEmpty) && (
        <RunView key={run.id} run={run.id} action={button.action} onResult={follow} />
      )}
    </Stack>
  );
}
