import { useQueryClient } from "@tanstack/react-query";
import { useEffect } from "react";
import { api, got } from "@/api/client";
import { COUNTS } from "./queries";

/** Whoever has a run before their eyes needs no unread notification of it. */
export function useSeen(run: string, status: string | undefined) {
  const queries = useQueryClient();
  useEffect(() => {
    if (!status || status === "running") return;
    got(api.POST("/api/notifications/read", { body: { run } })).then(
      (counts) => queries.setQueryData(COUNTS, counts),
      // It then stays unread, which misleads nobody.
      () => undefined,
    );
  }, [queries, run, status]);
}
