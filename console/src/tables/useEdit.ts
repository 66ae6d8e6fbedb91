import { useMutation, useQueryClient } from "@tanstack/react-query";
import { useRef } from "react";
import { ApiError, api, got, type Json, newKey } from "@/api/client";

type Operation = "create" | "update" | "delete";

/** One write by hand. Until the server has answered it, the same input is sent with the same key. */
export function useEdit(table: string, operation: Operation, onDone: (row: Json) => void) {
  const queries = useQueryClient();
  const unanswered = useRef(new Map<string, string>());
  const write = async (given: Json) => {
    const said = JSON.stringify(given);
    const key = unanswered.current.get(said) ?? newKey();
    unanswered.current.set(said, key);
    const params = {
      path: { name: `TableEditor.${operation}` },
      header: { "Idempotency-Key": key },
    };
    const body = { input: { table, ...given }, background: false };
    const result = await got(api.POST("/api/actions/{name}", { params, body }));
    if (result.error) {
      unanswered.current.delete(said);
      throw new ApiError(result.error.code, result.error.message);
    }
    if (result.status !== "done") throw new Error("This is still being saved. Try again to see.");
    return (result.output.rows as Json[])[0] ?? {};
  };
  return useMutation({
    mutationFn: write,
    onSettled: async (row) => {
      await queries.invalidateQueries({ queryKey: ["table", table] });
      if (row) onDone(row);
    },
  });
}

export function hasCode(error: unknown, code: string): boolean {
  return error instanceof ApiError && error.code === code;
}
