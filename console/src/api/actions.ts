import { useQuery } from "@tanstack/react-query";
import { api, got } from "./client";

/** All that the user may call. */
export function useActions() {
  return useQuery({
    queryKey: ["actions"],
    queryFn: async () => (await got(api.GET("/api/actions"))).items,
  });
}
