import { type QueryClient, queryOptions, useMutation, useQueryClient } from "@tanstack/react-query";
import { api, got, type Shapes } from "@/api/client";

export type Result = Shapes["Result"];

const WHILE_WAITING_MS = 3000;

export const ofRun = (id: string) => ({ params: { path: { id } } });

/** One for each stage of the run, so that an answer never shows with an earlier stage's recap. */
export function recapOf({ run, status, waiting }: Result) {
  return queryOptions({
    queryKey: ["followed", run, "recap", status, waiting?.id],
    queryFn: () => got(api.GET("/api/runs/{id}/recap", ofRun(run ?? ""))),
    enabled: run !== null,
    staleTime: Number.POSITIVE_INFINITY,
  });
}

/** A waiting run is asked after, since somebody else may answer it. */
export function resultOf(run: string) {
  return queryOptions({
    queryKey: ["followed", run, "result"],
    queryFn: async ({ client }) =>
      withItsRecap(client, await got(api.GET("/api/runs/{id}", ofRun(run)))),
    refetchInterval: ({ state }) => state.data?.status === "waiting" && WHILE_WAITING_MS,
    refetchOnWindowFocus: ({ state }) => state.data?.status === "waiting",
  });
}

async function withItsRecap(queries: QueryClient, result: Result) {
  const isUnderWay = result.status === "running";
  await queries.prefetchQuery({ ...recapOf(result), ...(isUnderWay && { staleTime: 0 }) });
  return result;
}

/** Shows a result that came in another way than by asking for it. */
export async function showResult(queries: QueryClient, result: Result) {
  const { queryKey } = resultOf(result.run ?? "");
  await withItsRecap(queries, result);
  await queries.cancelQueries({ queryKey });
  queries.setQueryData(queryKey, result);
}

export function useStop(run: string) {
  const queries = useQueryClient();
  return useMutation({
    mutationFn: () => got(api.POST("/api/runs/{id}/cancel", ofRun(run))),
    onSuccess: (result) => showResult(queries, result),
    onError: () => queries.refetchQueries(resultOf(run)),
  });
}

export function useRetry(run: string) {
  const queries = useQueryClient();
  const again = { ...ofRun(run), body: { background: true } };
  return useMutation({
    mutationFn: () => got(api.POST("/api/runs/{id}/retry", again)),
    onSuccess: (result) => showResult(queries, result),
    onError: () => queries.refetchQueries(resultOf(run)),
  });
}
