import { useMutation } from "@tanstack/react-query";
import type { Json, Shapes } from "@/api/client";
import { type KeyHeader, useOnce } from "@/api/useOnce";

type Request = { body: Shapes["FormValues"]; header: KeyHeader };

/** Starts a run, once. */
export function useStart(
  post: (request: Request) => Promise<Shapes["Result"]>,
  onStarted: (run: string, values: Json) => void,
) {
  const once = useOnce();
  return useMutation({
    mutationFn: (values: Json) => once((header) => post({ body: { values }, header })),
    onSuccess: ({ run }, values) => onStarted(run as string, values),
  });
}
