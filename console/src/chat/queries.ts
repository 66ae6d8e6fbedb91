import { infiniteQueryOptions, type QueryClient, useQuery } from "@tanstack/react-query";
import { api, got, type Shapes } from "@/api/client";
import { recapOf } from "@/runs/queries";

export type Exchange = Omit<Shapes["RecappedExchange"], "recap">;

export const ASSISTANT = "Assistant";
const MESSAGES_AT_ONCE = 20;

export function useAgents() {
  return useQuery({
    queryKey: ["agents"],
    queryFn: async () => (await got(api.GET("/api/agents"))).items,
  });
}

export function useConversation(id: string | undefined) {
  return useQuery({
    queryKey: ["conversations", "one", id],
    queryFn: () => got(api.GET("/api/conversations/{id}", { params: { path: { id: id ?? "" } } })),
    enabled: id !== undefined,
  });
}

/** The newest first. */
export function messagesOf(id: string) {
  return infiniteQueryOptions({
    queryKey: ["messages", id],
    queryFn: async ({ pageParam: cursor, client }) => {
      const params = { path: { id }, query: { cursor, limit: MESSAGES_AT_ONCE } };
      const { items, next } = await got(api.GET("/api/conversations/{id}/messages", { params }));
      for (const { result, recap } of items) client.setQueryData(recapOf(result).queryKey, recap);
      return { items: items as Exchange[], next };
    },
    initialPageParam: undefined as string | undefined,
    getNextPageParam: (last) => last.next ?? undefined,
  });
}

/** Shows a message that was just sent, without reading its conversation again. */
export async function addMessage(queries: QueryClient, conversation: string, sent: Exchange) {
  const { queryKey } = messagesOf(conversation);
  await queries.cancelQueries({ queryKey });
  queries.setQueryData(queryKey, (known = { pages: [], pageParams: [undefined] }) => {
    const [newest = { items: [], next: null }, ...older] = known.pages;
    if (newest.items.some(({ result }) => result.run === sent.result.run)) return known;
    return { ...known, pages: [{ ...newest, items: [sent, ...newest.items] }, ...older] };
  });
}
