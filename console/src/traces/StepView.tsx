import { Alert, Group, Stack, Text } from "@mantine/core";
import { EyeOff } from "lucide-react";
import type { ReactNode } from "react";
import type { Json, Shapes } from "@/api/client";
import { hasParts, Values } from "@/inbox/Values";
import { RowsTable } from "@/ui/RowsTable";
import { StatusBadge } from "@/ui/StatusBadge";
import { Failed } from "@/ui/states";
import { duration } from "@/ui/words";
import { ModelReply, ModelRequest } from "./ModelCall";
import { Part } from "./Part";
import { tokensInWords, usageOf } from "./steps";

type Props = { step: Shapes["Step"] };

/** One step of a trace in full: its input and output, or a model's request and response.
 * Children take the place of those. */
export function StepView({ step, children }: Props & { children?: ReactNode }) {
  return (
    <Stack key={step.path} gap="md" miw={0}>
      <Group gap="xs">
        <StatusBadge status={step.status} />
        <Text size="xs" c="dimmed">
          {factsOf(step).join(" · ")}
        </Text>
      </Group>
      <Failed error={step.error} title={step.error?.code} />
      {step.values_withheld ? (
        <Withheld />
      ) : step.kind === "model" ? (
        <ModelCall step={step} />
      ) : (
        (children ?? <InAndOut step={step} />)
      )}
    </Stack>
  );
}

function factsOf(step: Shapes["Step"]): string[] {
  const usage = usageOf(step);
  return [
    step.kind,
    new Date(step.started_at).toLocaleTimeString(),
    ...(step.seconds === null ? [] : [duration(step.seconds)]),
    ...(usage.model_calls > 0 ? [tokensInWords(usage)] : []),
  ];
}

function Withheld() {
  return (
    <Alert color="gray" icon={<EyeOff size={18} />} title="Values are withheld" role="note">
      This is another user's run, and it may hold data that you may not see. You get names, times,
      tokens and error codes. Inputs and results take a role with the right read_trace_data.
    </Alert>
  );
}

function ModelCall({ step: { input, output } }: Props) {
  const { wire, ...reply } = (output ?? {}) as { wire?: { request?: Json; response?: Json } };
  return (
    <>
      <Part title="Request" raw={wire?.request ?? input}>
        <ModelRequest request={input as Json} />
      </Part>
      {hasParts(output) && (
        <Part title="Response" raw={wire?.response ?? reply}>
          <ModelReply reply={reply} />
        </Part>
      )}
    </>
  );
}

function InAndOut({ step }: Props) {
  return (
    <>
      <Part title="Input" raw={step.input}>
        <Contents name={step.name} value={step.input} />
      </Part>
      {step.output !== null && (
        <Part title="Output" raw={step.output}>
          <Contents name={step.name} value={step.output} />
        </Part>
      )}
    </>
  );
}

function Contents({ name, value }: { name: string; value: unknown }) {
  const { rows, truncated, ...rest } = (hasParts(value) ? value : {}) as Json;
  if (!Array.isArray(rows) || !rows.every(hasParts)) return <Values value={value} exact />;
  return (
    <Stack gap="xs">
      <RowsTable name={name} rows={rows as Json[]} truncated={truncated === true} />
      {hasParts(rest) && <Values value={rest} exact />}
    </Stack>
  );
}
