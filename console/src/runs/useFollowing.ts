import { useQuery, useQueryClient } from "@tanstack/react-query";
import { useEffect, useRef, useState } from "react";
import { ApiError } from "@/api/client";
import { type RunEvent, readEvents } from "./events";
import { after, NOT_BEGUN } from "./progress";
import { type Result, resultOf, showResult } from "./queries";

const LONGEST_REST_MS = 8000;

/** A run's result and, while it goes on, its progress. Give the caller the run as its `key`. */
export function useFollowing(run: string, known?: Result) {
  const queries = useQueryClient();
  const trusted = known && { initialData: known, refetchOnMount: false };
  const query = useQuery({ ...resultOf(run), ...trusted });
  const [progress, setProgress] = useState(NOT_BEGUN);
  const [trouble, setTrouble] = useState<Error>();
  const lastId = useRef<string>(undefined);
  const isRunning = query.data?.status === "running";

  useEffect(() => {
    if (!isRunning) return;
    const leaving = new AbortController();
    let result: Result | undefined;
    let drops = 0;

    function hear(events: RunEvent[]) {
      for (const event of events) {
        if (event.type === "failure") throw new Error(event.data.error?.message);
        if (event.type === "result") result = event.data;
        lastId.current = event.id;
      }
      drops = 0;
      setTrouble(undefined);
      setProgress((before) => events.reduce(after, before));
    }

    async function follow() {
      while (!leaving.signal.aborted) {
        await readEvents(run, lastId.current, leaving.signal, hear).catch((failure) => {
          if (!leaving.signal.aborted) setTrouble(failure);
        });
        if (result) return showResult(queries, result);
        await rest(Math.min(250 * 2 ** drops++, LONGEST_REST_MS));
      }
    }

    follow();
    return () => leaving.abort();
  }, [run, isRunning, queries]);

  const isRefused = trouble instanceof ApiError && [401, 403, 404].includes(trouble.status);
  return { query, progress, isCutOff: Boolean(trouble), refusal: isRefused ? trouble : undefined };
}

function rest(milliseconds: number) {
  return new Promise((wake) => setTimeout(wake, milliseconds));
}
