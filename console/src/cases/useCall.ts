import { useMutation, useQueryClient } from "@tanstack/react-query";
import { useRef } from "react";
import { api, got, type Json, newKey, type Shapes } from "@/api/client";
import { refreshInbox } from "@/inbox/queries";

export type Case = Shapes["CaseInFull"];

/** Runs an action until it ends or waits. Its key is kept until a reply has come. */
export function useCall(name: string) {
  const [queries, keys] = [useQueryClient(), useRef(new Map<string, string>()).current];
  const call = useMutation({
    mutationFn: async (input: Json) => {
      const asked = JSON.stringify([name, input]);
      const key = keys.get(asked) ?? newKey();
      keys.set(asked, key);
      const params = { path: { name }, header: { "Idempotency-Key": key } };
      const result = await got(api.POST("/api/actions/{name}", { params, body: { input } }));
      await refreshInbox(queries);
      keys.delete(asked);
      return result;
    },
  });
  return { ...call, failure: call.error ?? call.data?.error };
}

/** One of a case's operations, such as `message`. */
export function useOperation({ kind, case: id, history }: Case, operation: string) {
  const call = useCall(`${kind}.${operation}`);
  const { run, status } = call.data ?? {};
  return {
    ...call,
    /** A message or a document stays in the case even where its evaluation fails. */
    isKept: history.some((event) => event.run === run),
    /** Its run, where that needs an approval first, or waits for its turn. */
    held: status === "waiting" ? run : undefined,
    send: (input: Json, onTaken?: (result: Shapes["Result"]) => void) =>
      call.mutate(
        { ...input, case: id },
        { onSuccess: (result) => !result.error && onTaken?.(result) },
      ),
  };
}
