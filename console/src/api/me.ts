import { useQuery } from "@tanstack/react-query";
import { api, got, type Shapes } from "./client";

export type Right = Shapes["Me"]["rights"][number];

export function useMeQuery() {
  return useQuery({ queryKey: ["me"], queryFn: () => got(api.GET("/api/me")) });
}

/** The shell shows no page until it knows who is there. */
export function useMe(): Shapes["Me"] {
  return useMeQuery().data as Shapes["Me"];
}

export function useMay(right: Right): boolean {
  return useMeQuery().data?.rights.includes(right) ?? false;
}
