import { useMutation, useQueryClient } from "@tanstack/react-query";
import { api, got, type Json, type Shapes } from "@/api/client";
import { useOnce } from "@/api/useOnce";
import { refreshInbox } from "@/inbox/queries";

export type Case = Shapes["CaseInFull"];

/** Runs an action until it ends or waits. */
export function useCall(name: string, caseId = "") {
  const [queries, once] = [useQueryClient(), useOnce(`${name} ${caseId}`)];
  const call = useMutation({
    mutationFn: (input: Json) =>
      once(async (header) => {
        const call = { params: { path: { name }, header }, body: { input } };
        return got(api.POST("/api/actions/{name}", call)).finally(() => refreshInbox(queries));
      }),
  });
  return { ...call, failure: call.error ?? call.data?.error };
}

/** One of a case's operations, such as `message`. */
export function useOperation({ kind, case: id, history }: Case, operation: string) {
  const call = useCall(`${kind}.${operation}`, id);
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
