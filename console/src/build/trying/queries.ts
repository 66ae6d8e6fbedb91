import { useDebouncedValue } from "@mantine/hooks";
import { useMutation, useQuery } from "@tanstack/react-query";
import { useRef, useState } from "react";
import { api, got, type Json, newKey, type Shapes } from "@/api/client";

export type TryOf = Shapes["TryOf"];

/** While the draft has a mistake, the last offer stays, and with it what was typed and shown. */
export function useOffer(of: TryOf) {
  const [settled] = useDebouncedValue(JSON.stringify(of), 500);
  const query = useQuery({
    queryKey: ["try offer", settled],
    queryFn: () => got(api.POST("/api/tries/offer", { body: JSON.parse(settled) })),
    gcTime: 0,
    enabled: JSON.parse(settled).name !== "",
  });
  const [last, setLast] = useState(query.data);
  if (query.data && query.data !== last) setLast(query.data);
  return { offer: query.data ?? last, error: query.error, refetch: query.refetch };
}

/** A press that got no answer keeps its key, so that the next one starts no second run. */
export function useTry(of: TryOf) {
  const unanswered = useRef<{ asked: string; key: string }>(undefined);
  return useMutation({
    mutationFn: async ({ action, input }: { action: string; input?: Json }) => {
      const body = { of, action, input, background: true };
      const asked = JSON.stringify(body);
      if (unanswered.current?.asked !== asked) unanswered.current = { asked, key: newKey() };
      const params = { header: { "Idempotency-Key": unanswered.current.key } };
      const { run } = await got(api.POST("/api/tries/call", { body, params }));
      unanswered.current = undefined;
      return { run: run as string, action, of };
    },
  });
}

export function askIn(of: TryOf) {
  return (message: Shapes["Ask"], key: string) => {
    const params = { header: { "Idempotency-Key": key } };
    return got(api.POST("/api/tries/ask", { body: { ...message, of }, params }));
  };
}
