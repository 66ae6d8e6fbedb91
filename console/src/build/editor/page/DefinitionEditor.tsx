import { Autocomplete } from "@mantine/core";
import { useQueryClient } from "@tanstack/react-query";
import { useMemo } from "react";
import { useLocation } from "wouter";
import type { Json } from "@/api/client";
import { editorPath } from "@/ui/links";
import { textOf } from "@/ui/words";
import { useKept } from "../kept";
import { kindLabel, kindTitle } from "../kinds";
import { firstSentence, Prose } from "../Prose";
import { OUTLINE, type Outline, useFile } from "../queries";
import { fileWith, lineCount, placeAtEnd, placeOf } from "../yaml/documents";
import { identityIn } from "../yaml/read";
import { blockText } from "../yaml/write";
import { EditorPage } from "./EditorPage";
import { useCheck } from "./useCheck";
import { useDraft } from "./useDraft";
import { useEditing } from "./useEditing";
import { Views } from "./Views";

type Props = {
  kind: string;
  /** The name under which it is saved, or is to be. */
  name?: string;
  address: string;
  savedIn?: string;
  outline: Outline;
  schema: Json;
};

function fileNamedAfter(name: string): string {
  const words = name.replace(/(\p{Ll})(\p{Lu})/gu, "$1_$2").match(/[\p{L}\p{N}]+/gu) ?? ["new"];
  return `${words.join("_").toLowerCase().slice(0, 50)}.yaml`;
}

function placeFor(text: string, kind: string, name?: string) {
  return (name && placeOf(text, kind, name)) || placeAtEnd(text);
}

export function DefinitionEditor({ kind, name, address, savedIn, outline, schema }: Props) {
  const queries = useQueryClient();
  const [, navigate] = useLocation();
  const kept = useKept().get(address);
  const proposed = fileNamedAfter((kept && identityIn(kept.text, "name")) || name || kind);
  const file = savedIn ?? (kept?.file || proposed);
  const fileText = useFile(file, outline.files.includes(file)).data?.text ?? "";
  const place = useMemo(() => placeFor(fileText, kind, name), [fileText, kind, name]);
  const isNew = !place.own;
  const editing = useEditing(address, place.own || `${blockText({ kind, name: name ?? "" }, 0)}\n`);
  const check = useCheck(file, place, editing.text, !isNew || editing.isChanged);
  const { draft, isReadable } = useDraft(editing, {
    kind,
    schema,
    file: { file, text: fileWith(place, editing.text) },
    isSaved: !isNew && !editing.isChanged,
    problems: check.problems,
  });
  const identityOf = (text: string) =>
    [identityIn(text, "kind") ?? kind, identityIn(text, "name") ?? ""] as const;
  const addressOf = (text: string) => editorPath(...identityOf(text));
  const onSaved = (text: string) => {
    const [kind, name] = identityOf(text);
    const entry = { kind, name, file, description: textOf(draft.value.description) };
    const others = outline.definitions.filter((it) => editorPath(it.kind, it.name) !== address);
    const files = [...new Set([...outline.files, file])];
    queries.setQueryData(OUTLINE, { ...outline, definitions: [entry, ...others], files });
    // Whoever has left while it was being saved stays where they went.
    if (location.pathname === address)
      navigate(addressOf(text) + location.search, { replace: true });
  };
  const purpose = <Prose text={firstSentence(textOf(schema.description))} />;
  return (
    <EditorPage
      title={name ?? `New ${kindLabel(kind)}`}
      about={isNew ? purpose : `${kindTitle(kind)} in ${file}`}
      subject={{ file, placeIn: (text) => placeFor(text, kind, name), addressOf, onSaved }}
      editing={editing}
      saved={place.own || undefined}
    >
      <Views {...{ draft, isReadable, isNew, editing, check }} firstLine={lineCount(place.before)}>
        {!savedIn && (
          <Autocomplete
            label="Save in"
            description="A new file, or one to add it to."
            data={outline.files.filter((each) => /\.ya?ml$/i.test(each))}
            placeholder={proposed}
            value={kept?.file ?? ""}
            onChange={editing.chooseFile}
          />
        )}
      </Views>
    </EditorPage>
  );
}
