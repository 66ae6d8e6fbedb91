import { Button } from "@mantine/core";
import { Package, SearchX } from "lucide-react";
import { useState } from "react";
import { Redirect } from "wouter";
import { editorPath, newDefinitionPath } from "@/ui/links";
import { Page } from "@/ui/Page";
import { Empty, Failed, Loading } from "@/ui/states";
import { useKept } from "../kept";
import { kindLabel } from "../kinds";
import { filePath, useFile, useKindSchema, useOutline } from "../queries";
import { placeOf } from "../yaml/documents";
import { DefinitionEditor } from "./DefinitionEditor";
import { BACK } from "./EditorPage";

/** Loads what the editor of a definition needs. Without a name, it is a new one. */
export function OpenDefinition({ kind, name }: { kind: string; name?: string }) {
  const address = name === undefined ? newDefinitionPath(kind) : editorPath(kind, name);
  const [outline, schema] = [useOutline(), useKindSchema(kind)];
  const entry = outline.data?.definitions.find((it) => it.kind === kind && it.name === name);
  const savedIn = entry?.file ?? undefined;
  const file = useFile(savedIn ?? "", savedIn !== undefined);
  const hasDraft = useKept().get(address) !== undefined;
  const [isWanted, setWanted] = useState(name === undefined);
  const title = name ?? `New ${kindLabel(kind)}`;
  const waiting = [outline, schema, ...(savedIn ? [file] : [])].find((each) => !each.data);
  if (waiting || !outline.data || !schema.data) {
    return (
      <Page title={title} back={BACK} width="full">
        {waiting?.error ? <Failed error={waiting.error} retry={waiting.refetch} /> : <Loading />}
      </Page>
    );
  }
  const isInItsFile = name && file.data && placeOf(file.data.text, kind, name);
  if (isInItsFile || hasDraft || isWanted) {
    return (
      <DefinitionEditor
        {...{ kind, name, address, savedIn }}
        outline={outline.data}
        schema={schema.data}
      />
    );
  }
  const isFetching = outline.isFetching || file.isFetching;
  // A diagram is a definition by itself, and has only its text.
  if (savedIn && !isFetching) return <Redirect to={filePath(savedIn)} replace />;
  return (
    <Page title={title} back={BACK} width="full">
      {isFetching ? (
        <Loading />
      ) : (
        <Empty
          icon={entry ? Package : SearchX}
          title={entry ? `${name} is built in` : `There is no ${kindLabel(kind)} of this name`}
          text={entry && `${entry.description} One that you define takes its place.`}
        >
          <Button variant="default" onClick={() => setWanted(true)}>
            Define it
          </Button>
        </Empty>
      )}
    </Page>
  );
}
