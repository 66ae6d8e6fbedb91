import { useQuery } from "@tanstack/react-query";
import { useSearchParams } from "wouter";
import { api, got } from "@/api/client";

/** Definitions change in the editor and on disk, so each visit asks again. */
function useFresh<T>(parts: string[], queryFn: () => Promise<T>) {
  return useQuery({ queryKey: ["overview", ...parts], queryFn, staleTime: 0 });
}

export const useCatalogue = () =>
  useFresh(["actions"], async () => (await got(api.GET("/api/overview/actions"))).items);

export const useSignature = (name: string) =>
  useFresh(["actions", name], () =>
    got(api.GET("/api/overview/actions/{name}", { params: { path: { name } } })),
  );

export const useNetwork = () =>
  useFresh(["agents"], async () => (await got(api.GET("/api/overview/agents"))).items);

export const useModels = () => useFresh(["models"], () => got(api.GET("/api/overview/models")));

export const usePeople = () => useFresh(["people"], () => got(api.GET("/api/overview/people")));

/** A filter or a selection, kept in the address. */
export function useInAddress(name: string): [string, (value: string | null) => void] {
  const [params, setParams] = useSearchParams();
  function set(value: string | null) {
    const next = new URLSearchParams(location.search);
    if (value) next.set(name, value);
    else next.delete(name);
    setParams(next, { replace: true });
  }
  return [params.get(name) ?? "", set];
}

/** Whether every word of a search is in one of the texts. */
export function matches(search: string, ...texts: string[]): boolean {
  const all = texts.join(" ").toLowerCase();
  return search
    .toLowerCase()
    .split(/\s+/)
    .every((word) => all.includes(word));
}
