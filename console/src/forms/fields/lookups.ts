import { useQuery } from "@tanstack/react-query";
import { createContext } from "react";
import { api, got } from "@/api/client";

/** Whose inputs the fields are. */
export type Holder = { of: "action" | "form"; name: string };

export const Lookups = createContext<{ holder?: Holder; paths: string[] }>({ paths: [] });

/** Where this fails, a lookup is a plain field, whose text the run looks up. */
export function useLookups(holder: Holder | undefined) {
  const paths = useQuery({
    queryKey: ["lookups", holder],
    queryFn: () => got(api.GET("/api/lookups/{of}/{name}", { params: { path: holder as Holder } })),
    enabled: holder !== undefined,
  });
  return { holder, paths: paths.data?.items ?? [], isLoading: paths.isLoading };
}

export function matchesQuery(holder: Holder, input: string, text: string, onlyExact = false) {
  const params = { path: holder, query: { input, text, only_exact: onlyExact } };
  return {
    queryKey: ["lookups", holder, input, text, onlyExact],
    queryFn: async ({ signal }: { signal: AbortSignal }) =>
      (await got(api.GET("/api/lookups/{of}/{name}/matches", { params, signal }))).items,
    staleTime: 30_000,
  };
}
