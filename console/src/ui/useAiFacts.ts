import { useQuery } from "@tanstack/react-query";
import { api, got, type Shapes } from "@/api/client";

/** An action's purpose, and what it can send to which models. */
export function useAiFacts(action: string, tried?: Shapes["TryOf"]) {
  const params = { path: { action } };
  return useQuery({
    queryKey: ["disclosure", action, tried],
    queryFn: () =>
      got(
        tried
          ? api.POST("/api/tries/disclosures/{action}", { params, body: tried })
          : api.GET("/api/disclosures/{action}", { params }),
      ),
  });
}
