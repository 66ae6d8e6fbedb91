import { Text, VisuallyHidden } from "@mantine/core";
import { useInfiniteQuery, useQuery } from "@tanstack/react-query";
import { type ReactNode, useEffect, useRef } from "react";
import { newKey } from "@/api/client";
import { type Result, resultOf, useStop } from "@/runs/queries";
import { Failed, Loaded, More } from "@/ui/states";
import { textOf } from "@/ui/words";
import { Composer } from "./Composer";
import { DropZone } from "./DropZone";
import { ASSISTANT, type Exchange, messagesOf, useAgents, useConversation } from "./queries";
import { Scroller } from "./Scroller";
import classes from "./Thread.module.css";
import { Said, Turn } from "./Turn";
import { useAttaching } from "./useAttaching";
import { type Draft, EMPTY, useDraft } from "./useDraft";
import { type Ask, useSending } from "./useSending";
import { Welcome } from "./Welcome";

type Props = {
  agent?: string;
  conversation?: string;
  onConversation: (conversation: string) => void;
  /** Sends a message in another way than `POST /api/ask`, such as with unsaved definitions. */
  ask?: Ask;
  /** Stands in the message box, beside the paper clip. */
  tools?: ReactNode;
  /** Puts the cursor in the message box, where that opens no keyboard over the page. */
  takesFocus?: boolean;
};

/** One conversation and its message box. It fills the height of its parent. */
export function Thread({ conversation, onConversation, ask, tools, takesFocus, ...props }: Props) {
  const about = useConversation(conversation).data;
  const agent = props.agent ?? about?.agent ?? ASSISTANT;
  const shownName = useAgents().data?.find(({ name }) => name === agent)?.display_name ?? agent;
  const messages = useInfiniteQuery({ ...messagesOf(conversation ?? ""), enabled: !!conversation });
  const exchanges = messages.data?.pages.flatMap(({ items }) => items).reverse() ?? [];
  const last = useLastResult(exchanges.at(-1));
  const stop = useStop(last?.run ?? "");

  const [draft, change] = useDraft(conversation ?? (ask ? `trying ${agent}` : "new"));
  const attaching = useAttaching(change);
  const sending = useSending({ agent: props.agent, answeredBy: agent, conversation, ask });
  const box = useRef<HTMLTextAreaElement>(null);
  const focus = () => matchMedia("(pointer: fine)").matches && box.current?.focus();

  useEffect(() => {
    sending.reset();
    stop.reset();
    if (takesFocus) focus();
  }, [conversation]);

  function send(sent: Draft) {
    if (sending.isPending) return;
    change(() => sent);
    const onSuccess = (begun: string) => begun !== conversation && onConversation(begun);
    sending.mutate({ draft: sent, settle: () => change(() => EMPTY) }, { onSuccess });
    focus();
  }

  const unsent = sending.isPending && draft.text ? draft : undefined;
  const isUnderWay = last?.status === "running";
  const isAsked = last?.waiting?.type === "question";
  return (
    <DropZone onFiles={attaching.attach}>
      <Scroller latest={unsent?.key ?? last?.run ?? undefined}>
        {conversation && (
          <Loaded query={messages}>
            {() => (
              <>
                <More query={messages} label="Show earlier messages" />
                {exchanges.map((each) => (
                  <Turn
                    key={each.result.run}
                    exchange={each}
                    isLast={each.result.run === last?.run}
                  />
                ))}
              </>
            )}
          </Loaded>
        )}
        {unsent && <Said message={unsent.text} files={unsent.files} />}
        {!conversation && !sending.isPending && !sending.isSuccess && (
          <Welcome
            agent={agent}
            isUnsaved={Boolean(ask)}
            onAsk={(text) => send({ text, files: draft.files, key: newKey() })}
          />
        )}
      </Scroller>
      <VisuallyHidden role="status">{spoken(last)}</VisuallyHidden>
      <div className={classes.below}>
        <Failed error={sending.error} title="Your message was not sent" />
        {isUnderWay && <Failed error={stop.error} title="It was not stopped" />}
        {about?.type === "automation" && !isAsked ? (
          <Text size="sm" c="dimmed" ta="center">
            This conversation was for one task, and takes no new messages.
          </Text>
        ) : (
          <Composer
            ref={box}
            {...{ draft, change, attaching }}
            placeholder={isAsked ? "Answer, or ask something else" : `Message ${shownName}`}
            isSending={sending.isPending}
            onSend={() => send(draft)}
            stop={isUnderWay ? { onStop: stop.mutate, isPending: stop.isPending } : undefined}
          >
            {tools}
          </Composer>
        )}
      </div>
    </DropZone>
  );
}

/** As its `RunView` keeps it. */
function useLastResult(exchange: Exchange | undefined): Result | undefined {
  const known = exchange?.result;
  return useQuery({ ...resultOf(known?.run ?? ""), initialData: known, enabled: false }).data;
}

/** For a screen reader, which should hear of an answer once, and not word by word. */
function spoken(result: Result | undefined): string {
  if (result?.status === "waiting") return "The agent is waiting for an answer.";
  return result?.status === "done" && textOf(result.output.text) ? "The answer is ready." : "";
}
