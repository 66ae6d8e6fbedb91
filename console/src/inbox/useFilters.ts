import { useSearchParams } from "wouter";

/** Values that live in the address. Emptying one takes it out. */
export function useFilters() {
  const [search, setSearch] = useSearchParams();
  const set = (changes: Record<string, string | null>) => {
    const all = Object.entries({ ...Object.fromEntries(search), ...changes });
    setSearch(
      all.filter((entry): entry is [string, string] => !!entry[1]),
      { replace: true },
    );
  };
  return { get: (name: string) => search.get(name) || undefined, set };
}
