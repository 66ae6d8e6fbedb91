import { useMutation } from "@tanstack/react-query";
import { api, got, type Json, type Shapes } from "@/api/client";
import { type KeyHeader, useOnce } from "@/api/useOnce";

type Request = { body: Shapes["FormValues"]; header: KeyHeader };

/** For `useStart`: sends its values as an action's input. */
export function callOf(name: string, background: boolean) {
  return ({ body, header }: Request) => {
    const call = { params: { path: { name }, header }, body: { input: body.values, background } };
    return got(api.POST("/api/actions/{name}", call));
  };
}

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
