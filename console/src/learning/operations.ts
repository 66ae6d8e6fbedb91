import { useQuery, useQueryClient } from "@tanstack/react-query";
import { api, got } from "@/api/client";
import { useMe } from "@/api/me";
import { useStart } from "@/forms/useStart";
import { ALL_OF_LEARNING, latestTrainingOf } from "./queries";

function poster(name: string, background: boolean): Parameters<typeof useStart>[0] {
  return ({ body, header }) => {
    const call = { params: { path: { name }, header }, body: { input: body.values, background } };
    return got(api.POST("/api/actions/{name}", call));
  };
}

/** One that ends at once, such as `NAME.activate`. */
export function useOperation(action: string) {
  const queries = useQueryClient();
  return useStart(poster(action, false), () => queries.invalidateQueries(ALL_OF_LEARNING));
}

/** The server knows the user's latest training, so a reload finds it again. */
export function useTraining(name: string) {
  const queries = useQueryClient();
  const asked = latestTrainingOf(name, useMe().user);
  const { data: latest, isPending } = useQuery(asked);
  const start = useStart(poster(`${name}.train`, true), (run) => {
    queries.cancelQueries(asked, { revert: false });
    queries.setQueryData(asked.queryKey, { run, isUnderWay: true });
  });
  return { latest, start, isBusy: isPending || start.isPending || latest?.isUnderWay === true };
}

export type Training = ReturnType<typeof useTraining>;
