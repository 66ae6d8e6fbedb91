import { Stack, Text } from "@mantine/core";
import { useQuery } from "@tanstack/react-query";
import type { ReactNode } from "react";
import type { Json, Shapes } from "@/api/client";
import { ActionRows } from "@/tables/ActionRows";
import { AiMark } from "@/ui/AiMark";
import { Failed, Loading } from "@/ui/states";
import { Artifact } from "./outcome/Artifact";
import { Citations } from "./outcome/Citations";
import { Fields } from "./outcome/Fields";
import { Receipts } from "./outcome/Receipts";
import { partsOf, type Table } from "./outcome/shapes";
import { Undone } from "./outcome/Undone";
import { isVerdict, Verdict } from "./outcome/Verdict";
import { Words } from "./outcome/Words";
import { type Result, recapOf } from "./queries";
import classes from "./Runs.module.css";

type Props = { action: string; result: Result };

/** What a run gave: text, tables, charts, images, citations and receipts, or why it failed. */
export function Outcome({ action, result }: Props) {
  const hasOutput = Object.keys(result.output).length > 0;
  const isOpen = result.status === "running" || result.status === "waiting";
  if (isOpen && result.receipts.length === 0) return null;
  return (
    <Stack gap="sm" miw={0}>
      {hasOutput && <Output action={action} result={result} />}
      <Receipts receipts={result.receipts} />
      {!hasOutput && !isOpen && <Ending {...result} />}
    </Stack>
  );
}

function Output({ action, result }: Props) {
  const usedAModel = result.usage.model_calls > 0;
  const recap = useQuery({ ...recapOf(result), enabled: usedAModel && result.run !== null });
  if (recap.isLoading) return <Loading />;
  const { text, tables, fields, citations, artifacts, calls } = partsOf(action, result.output);
  // Where the journal cannot be read, all is marked that a model may have written.
  const unsure = text ? [{ text, by_model_of: usedAModel ? action : null }] : [];
  const isByModel = (name: string) => recap.data?.asked_a_model.includes(name) ?? usedAModel;
  return (
    <>
      <Words passages={recap.data?.passages ?? unsure} />
      <Undone calls={calls} text={text ?? ""} />
      {tables.map((table, position) => (
        <Marked key={position} action={isByModel(table.action) && table.action}>
          <Rows table={table} run={result.run} />
        </Marked>
      ))}
      {Object.keys(fields).length > 0 && (
        <Marked action={usedAModel && !isVerdict(fields) && action}>
          <Values action={action} fields={fields} />
        </Marked>
      )}
      {artifacts?.map(({ id, name }) => (
        <Artifact key={id} id={id} name={name} action={action} isByModel={usedAModel} />
      ))}
      <Citations citations={citations ?? []} />
    </>
  );
}

function Rows({ table, run }: { table: Table; run: Shapes["Result"]["run"] }) {
  const [only] = table.rows;
  if (only && table.rows.length === 1 && isVerdict(only)) {
    return <Values action={table.action} fields={only} />;
  }
  return <ActionRows table={table} run={run} />;
}

function Values({ action, fields }: { action: string; fields: Json }) {
  return (
    <div className={classes.card}>
      {isVerdict(fields) ? <Verdict action={action} fields={fields} /> : <Fields fields={fields} />}
    </div>
  );
}

function Marked({ action, children }: { action: string | false; children: ReactNode }) {
  if (!action) return children;
  return (
    <Stack gap={4} miw={0}>
      <div>
        <AiMark action={action} />
      </div>
      {children}
    </Stack>
  );
}

function Ending({ status, error, receipts }: Result) {
  if (status === "failed") return <Failed error={error ?? { message: "It failed." }} />;
  if (status === "done" && receipts.length > 0) return null;
  const stopped = error?.code === "cancelled" ? "Stopped." : error?.message;
  return (
    <Text size="sm" c="dimmed">
      {status === "done" ? "Done." : stopped}
      {status !== "done" && receipts.length > 0 && " What was saved stays saved."}
    </Text>
  );
}
