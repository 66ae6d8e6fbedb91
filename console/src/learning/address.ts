import { navigate, useSearch } from "wouter/use-browser-location";

/** One value that lives in the address. Null takes it out. */
export function useInAddress(name: string): [string | null, (value: string | null) => void] {
  function set(value: string | null) {
    const query = new URLSearchParams(location.search);
    if (value === null) query.delete(name);
    else query.set(name, value);
    navigate(`${location.pathname}${query.size ? `?${query}` : ""}`, { replace: true });
  }
  return [new URLSearchParams(useSearch()).get(name), set];
}

/** The fields that the next training leaves out, where the user has chosen any. */
export function useWithout(): [string[] | undefined, (fields: string[]) => void] {
  const [written, write] = useInAddress("without");
  return [written?.split("\n").filter(Boolean), (fields) => write(fields.join("\n"))];
}
