import { type QueryClient, useQuery } from "@tanstack/react-query";
import { api, got, type Shapes } from "@/api/client";

export const REFRESH_MS = 15_000;
export const SOON_MS = 1_500;

/** All that an answer may outdate has a key that begins with this. */
export const INBOX = "inbox";
export const COUNTS = [INBOX, "counts"];

export function refreshInbox(queries: QueryClient) {
  return queries.invalidateQueries({ queryKey: [INBOX] });
}

export function useCounts() {
  return useQuery({
    queryKey: COUNTS,
    queryFn: () => got(api.GET("/api/inbox")),
    refetchInterval: REFRESH_MS,
  });
}

export function hasEnded(status: string): boolean {
  return status !== "running" && status !== "waiting";
}

/** How often to look again at a run in this state. */
export function intervalFor(status?: string): number | false {
  if (!status || hasEnded(status)) return false;
  return status === "running" ? SOON_MS : REFRESH_MS;
}

export function standingQuery(id: string) {
  return {
    queryKey: [INBOX, "standing", id],
    queryFn: (): Promise<Shapes["RunStanding"]> =>
      got(api.GET("/api/runs/{id}/standing", { params: { path: { id } } })),
  };
}
