import { ActionIcon, FileButton, Group, Text, Textarea } from "@mantine/core";
import { ArrowUp, Paperclip, Square } from "lucide-react";
import { type ClipboardEvent, type KeyboardEvent, type ReactNode, type Ref, useRef } from "react";
import { FileChip } from "./FileChip";
import classes from "./Thread.module.css";
import type { useAttaching } from "./useAttaching";
import type { ChangeDraft, Draft } from "./useDraft";

type Props = {
  draft: Draft;
  change: ChangeDraft;
  attaching: ReturnType<typeof useAttaching>;
  placeholder: string;
  isSending: boolean;
  onSend: () => void;
  /** Given while a run is under way. */
  stop?: { onStop: () => void; isPending: boolean };
  /** Beside the paper clip. */
  children?: ReactNode;
  ref: Ref<HTMLTextAreaElement>;
};

export function Composer(props: Props) {
  const { draft, change, attaching, isSending, onSend, stop } = props;
  const canSend = draft.text.trim() !== "" && !attaching.isUploading && !isSending && !stop;
  const forgetTheChoice = useRef<() => void>(null);

  function onKeyDown(event: KeyboardEvent) {
    if (event.key !== "Enter" || event.shiftKey || event.nativeEvent.isComposing) return;
    event.preventDefault();
    if (canSend) onSend();
  }

  function onPaste(event: ClipboardEvent) {
    // Cells from a spreadsheet come as text and as a picture, and the text is meant.
    const { files, types } = event.clipboardData;
    if (files.length === 0 || (types.includes("text/html") && types.includes("text/plain"))) return;
    event.preventDefault();
    attaching.attach(files);
  }

  function onChoose(files: File[]) {
    attaching.attach(files);
    forgetTheChoice.current?.();
  }

  return (
    <div className={classes.composer}>
      {!isSending && <Attached {...props} />}
      <Textarea
        ref={props.ref}
        variant="unstyled"
        size="md"
        aria-label="Message"
        placeholder={props.placeholder}
        enterKeyHint="send"
        autosize
        maxRows={8}
        readOnly={isSending}
        value={isSending ? "" : draft.text}
        onChange={({ target }) => change(() => ({ text: target.value }))}
        onKeyDown={onKeyDown}
        onPaste={onPaste}
        classNames={{ input: classes.input }}
      />
      <Group gap={4} wrap="nowrap">
        <FileButton multiple onChange={onChoose} resetRef={forgetTheChoice}>
          {(opens) => (
            <ActionIcon
              {...opens}
              {...named("Attach files")}
              {...ROUND}
              variant="subtle"
              color="gray"
            >
              <Paperclip size={17} />
            </ActionIcon>
          )}
        </FileButton>
        {props.children}
        <ActionIcon
          {...named(stop ? "Stop" : "Send")}
          {...ROUND}
          ml="auto"
          disabled={!stop && !canSend}
          loading={stop?.isPending}
          // The second click of a double click on Send must not stop what the first began.
          onClick={({ detail }) => detail < 2 && (stop ? stop.onStop() : onSend())}
        >
          {stop ? <Square size={12} fill="currentColor" /> : <ArrowUp size={18} />}
        </ActionIcon>
      </Group>
    </div>
  );
}

const ROUND = { size: 34, radius: "xl" };
const named = (name: string) => ({ "aria-label": name, title: name });

function Attached({ draft, change, attaching: { uploads } }: Props) {
  if (draft.files.length + uploads.length === 0) return null;
  const remove = (gone: string) =>
    change(({ files }) => ({ files: files.filter(({ upload }) => upload !== gone) }));
  return (
    <Group gap={6} p={4} mah="8rem" style={{ overflowY: "auto" }}>
      {draft.files.map(({ upload, name }) => (
        <FileChip key={upload} name={name} upload={upload} onRemove={() => remove(upload)} />
      ))}
      {uploads.map(({ id, name, error }) =>
        error ? (
          <Text key={id} role="alert" size="sm" c="var(--mantine-color-error)" w="100%">
            {name} was not attached. {error}
          </Text>
        ) : (
          <FileChip key={id} name={name} />
        ),
      )}
    </Group>
  );
}
