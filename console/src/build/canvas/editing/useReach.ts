import { useDebouncedValue } from "@mantine/hooks";
import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { api, got } from "@/api/client";
import type { Draft } from "@/build/editor/draft";
import type { Node } from "../tree";

const PAUSE_MS = 400;

export type Reach = ReturnType<typeof useReach>;

/** What a step's templates can name. */
export function useReach(draft: Draft, { place }: Node) {
  const [workflow] = useDebouncedValue(draft.value, PAUSE_MS);
  const body = { workflow, place };
  return useQuery({
    queryKey: ["reach", JSON.stringify(body)],
    queryFn: async ({ signal }) =>
      (await got(api.POST("/api/workflows/reach", { body, signal }))).names,
    placeholderData: keepPreviousData,
    gcTime: 0,
  });
}
