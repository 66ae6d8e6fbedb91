import { Alert, Button, Group, Text } from "@mantine/core";
import { useHotkeys } from "@mantine/hooks";
import { GitMerge } from "lucide-react";
import { type ReactNode, useState } from "react";
import { isSignedOut } from "@/api/client";
import { Page } from "@/ui/Page";
import { Failed } from "@/ui/states";
import { Confirm } from "./Confirm";
import { DeleteDialog } from "./DeleteDialog";
import { MergeDialog } from "./MergeDialog";
import { Tools } from "./Tools";
import type { Editing } from "./useEditing";
import { type Outcome, type Subject, useSaving } from "./useSaving";

type Props = {
  title: string;
  about: ReactNode;
  subject: Subject;
  editing: Editing;
  /** What the file has of it now. Nothing, for a new one. */
  saved: string | undefined;
  children: ReactNode;
};

export const BACK = { href: "/build/definitions", label: "Definitions" };

/** What the editors of a definition and of a file share: saving, undoing and deleting. */
export function EditorPage({ title, about, subject, editing, saved, children }: Props) {
  const saving = useSaving(subject, editing);
  const [dialog, setDialog] = useState<Outcome | "discard" | "delete">();
  const [triedText, setTriedText] = useState<string>();
  const close = () => setDialog(undefined);
  const isNew = saved === undefined;
  const isOutdated = editing.isChanged && !!saved && saved !== editing.base;
  const maySave = editing.isChanged || isNew;
  const save = (anyway = false) => {
    if (!maySave || saving.isPending) return;
    setTriedText(editing.text);
    saving.mutate({ anyway }, { onSuccess: (outcome) => setDialog(outcome), onError: close });
  };
  const discard = () => {
    editing.discard();
    close();
  };
  useHotkeys([["mod+S", () => save()]], [], true);
  const actions = (
    <>
      <Text size="sm" c="dimmed" role="status">
        {editing.isChanged ? "Unsaved changes" : isNew ? "Not saved yet" : "Saved"}
      </Text>
      <Tools
        file={isNew || title === subject.file ? undefined : subject.file}
        onUndo={editing.undo}
        onDiscard={editing.isChanged || "file" in editing ? () => setDialog("discard") : undefined}
        onDelete={isNew ? undefined : () => setDialog("delete")}
      />
      <Button disabled={!maySave} loading={saving.isPending} onClick={() => save()}>
        Save
      </Button>
    </>
  );
  const isCurrent = triedText === editing.text || isSignedOut(saving.error);
  return (
    <Page title={title} about={about} back={BACK} width="full" actions={actions}>
      <Failed error={isCurrent ? saving.error : null} title="Nothing was saved" />
      {isOutdated && !saving.isPending && <Outdated onCombine={() => setDialog("outdated")} />}
      {children}
      {dialog === "outdated" && isOutdated && (
        <MergeDialog key={saved} editing={editing} theirs={saved} close={close} />
      )}
      {dialog === "doubtful" && (
        <Confirm
          title="Save with mistakes?"
          verb="Save anyway"
          isPending={saving.isPending}
          confirm={() => save(true)}
          close={close}
        >
          The check has found a mistake. It can be saved, but may not work until that is mended.
        </Confirm>
      )}
      {dialog === "discard" && (
        <Confirm title="Discard your changes?" verb="Discard" confirm={discard} close={close}>
          All that you have changed since it was last saved is lost.
        </Confirm>
      )}
      {dialog === "delete" && !isNew && (
        <DeleteDialog {...{ title, subject, saved, close }} onGone={editing.discard} />
      )}
    </Page>
  );
}

function Outdated({ onCombine }: { onCombine: () => void }) {
  return (
    <Alert color="yellow" icon={<GitMerge size={18} />} flex="none">
      <Group justify="space-between" gap="xs">
        <Text size="sm">This was changed in its file after you began. Your work is kept.</Text>
        <Button size="xs" variant="default" onClick={onCombine}>
          Combine the changes
        </Button>
      </Group>
    </Alert>
  );
}
