import { type QueryKey, useInfiniteQuery } from "@tanstack/react-query";

type Listing<T> = { items: T[]; next: string | null };

/** A list that the server sends in pages. Its `data` is all entries so far. */
export function useListing<T>(
  queryKey: QueryKey,
  page: (cursor?: string) => Promise<Listing<T>>,
  options: { refetchInterval?: number; enabled?: boolean } = {},
) {
  return useInfiniteQuery({
    queryKey,
    queryFn: ({ pageParam }) => page(pageParam),
    initialPageParam: undefined as string | undefined,
    getNextPageParam: (last) => last.next ?? undefined,
    select: ({ pages }) => pages.flatMap((each) => each.items),
    ...options,
  });
}
