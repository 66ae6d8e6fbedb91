import { useQuery, useQueryClient } from "@tanstack/react-query";
import { useMe } from "@/api/me";
import { callOf, useStart } from "@/forms/useStart";
import { ALL_OF_LEARNING, latestTrainingOf } from "./queries";

/** One that ends at once, such as `NAME.activate`. */
export function useOperation(action: string) {
  const queries = useQueryClient();
  return useStart(callOf(action, false), () => queries.invalidateQueries(ALL_OF_LEARNING));
}

/** The server knows the user's latest training, so a reload finds it again. */
export function useTraining(name: string) {
  const queries = useQueryClient();
  const asked = latestTrainingOf(name, useMe().user);
  const { data: latest, isPending } = useQuery(asked);
  const start = useStart(callOf(`${name}.train`, true), (run) => {
    queries.cancelQueries(asked, { revert: false });
    queries.setQueryData(asked.queryKey, { run, isUnderWay: true });
  });
  return { latest, start, isBusy: isPending || start.isPending || latest?.isUnderWay === true };
}

export type Training = ReturnType<typeof useTraining>;
