import { useMutation, useQueryClient } from "@tanstack/react-query";
import { ApiError, api, got, type Shapes } from "@/api/client";
import { type Result, resultOf } from "@/runs/queries";
import { addMessage } from "./queries";
import type { Draft } from "./useDraft";

export type Ask = (message: Shapes["Ask"], key: string) => Promise<Result>;

type Place = { agent?: string; answeredBy: string; conversation?: string; ask?: Ask };

/** `settle` clears the draft, also where the user has gone to another page meanwhile. */
export type Sent = { draft: Draft; settle: () => void };

const askTheServer: Ask = (body, key) =>
  got(api.POST("/api/ask", { body, params: { header: { "Idempotency-Key": key } } }));

export function useSending({ agent, answeredBy, conversation, ask = askTheServer }: Place) {
  const queries = useQueryClient();
  return useMutation({
    mutationFn: async ({ draft: { text, files, key }, settle }: Sent) => {
      const message = text.trim();
      // The same words to another agent are another request.
      const keyOfIt = `${key}-${encodeURIComponent(agent ?? "").slice(-100)}`;
      const result = await ask({ message, files, agent, conversation, background: true }, keyOfIt);
      if (!result.run || !result.conversation) {
        throw new ApiError(result.error?.code ?? "", result.error?.message ?? "It was not sent.");
      }
      const about = { agent: answeredBy, started_at: new Date().toISOString() };
      await addMessage(queries, result.conversation, { message, files, result, ...about });
      // The message may have answered a question of a run that is on the page already.
      if (queries.getQueryData(resultOf(result.run).queryKey)) {
        await queries.refetchQueries(resultOf(result.run));
      }
      settle();
      queries.invalidateQueries({ queryKey: ["conversations"] });
      return result.conversation;
    },
    retry: (tries, error) => tries < 2 && error instanceof ApiError && error.code === "unreachable",
  });
}
