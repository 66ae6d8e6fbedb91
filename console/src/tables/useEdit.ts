import { useMutation, useQueryClient } from "@tanstack/react-query";
import { ApiError, api, got, type Json } from "@/api/client";
import { useOnce } from "@/api/useOnce";

type Operation = "create" | "update" | "delete";

/** One write by hand. */
export function useEdit(
  table: string,
  operation: Operation,
  onDone: (row: Json) => void,
  key?: Json,
) {
  const [queries, once] = [useQueryClient(), useOnce(JSON.stringify([operation, table, key]))];
  const write = async (given: Json) => {
    const { error, output } = await once(async (header) => {
      const params = { path: { name: `TableEditor.${operation}` }, header };
      const body = { input: { table, key, ...given }, background: false };
      const result = await got(api.POST("/api/actions/{name}", { params, body }));
      if (result.error || result.status === "done") return result;
      throw new Error("This is still being saved. Try again to see.");
    });
    if (error) throw new ApiError(error.code, error.message);
    return (output.rows as Json[])[0] ?? {};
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
