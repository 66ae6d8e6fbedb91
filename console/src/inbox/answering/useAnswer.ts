import { useMutation, useQueryClient } from "@tanstack/react-query";
import { useRef } from "react";
import { api, got, newKey, type Shapes } from "@/api/client";
import { refreshInbox } from "../queries";

export type Said = Pick<Shapes["Answer"], "approve" | "choose" | "text" | "values">;
export type Answer = ReturnType<typeof useAnswer>;

/** Answers one pause, and no other. The same answer has the same key, however often it is sent. */
export function useAnswer(id: string, pause: string | undefined, onAnswered: () => void) {
  const [queries, keys] = [useQueryClient(), useRef(new Map<string, string>()).current];
  const sending = useMutation({
    mutationFn: (said: Said) => {
      const key = keys.get(JSON.stringify(said)) ?? newKey();
      keys.set(JSON.stringify(said), key);
      const params = { path: { id }, header: { "Idempotency-Key": key } };
      const body = { ...said, pause, background: true };
      return got(api.POST("/api/runs/{id}/answer", { params, body }));
    },
    onSuccess: () => {
      onAnswered();
      refreshInbox(queries);
    },
  });
  const isSent = sending.isPending || sending.isSuccess;
  return {
    send: sending.mutate,
    isSent,
    sent: isSent ? sending.variables : {},
    error: sending.error,
  };
}
