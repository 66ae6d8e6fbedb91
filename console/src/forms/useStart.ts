import { useMutation } from "@tanstack/react-query";
import { useRef } from "react";
import { ApiError, type Json, newKey, type Shapes } from "@/api/client";

type Request = { body: Shapes["FormValues"]; header: { "Idempotency-Key": string } };

const ARRIVED =
  "Your earlier try did arrive, and has started. Check what it did before you send this too.";

/** Starts a run. Its key lasts until the server has taken it, whatever is typed meanwhile. */
export function useStart(
  post: (request: Request) => Promise<Shapes["Result"]>,
  onStarted: (run: string, values: Json) => void,
) {
  const key = useRef(newKey());
  return useMutation({
    mutationFn: async (values: Json) => {
      try {
        return await post({ body: { values }, header: { "Idempotency-Key": key.current } });
      } catch (error) {
        if (!(error instanceof ApiError && error.code === "key_reused")) throw error;
        key.current = newKey();
        throw new ApiError(error.code, ARRIVED, error.status);
      }
    },
    onSuccess: ({ run }, values) => {
      key.current = newKey();
      onStarted(run as string, values);
    },
  });
}
