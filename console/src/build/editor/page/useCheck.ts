import { useDebouncedValue } from "@mantine/hooks";
import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { useMemo } from "react";
import type { Shapes } from "@/api/client";
import { checkFile } from "../queries";
import { fileWith, lineCount, type Place } from "../yaml/documents";

const PAUSE_MS = 400;
const NONE: Found[] = [];

/** `isOwn` is in the text that is being edited, not elsewhere in its file or in another. */
export type Found = Shapes["DraftProblem"] & { isOwn: boolean };
export type Check = ReturnType<typeof useCheck>;

export function toCheck(file: string, place: Place, own: string) {
  const first = lineCount(place.before);
  return { file, text: fileWith(place, own), lines: [first, first + lineCount(own) - 1] };
}

/** What is found in the edited text, and what elsewhere keeps it from being saved. */
export async function problemsOf(draft: ReturnType<typeof toCheck>, signal?: AbortSignal) {
  const [first = 0, last = 0] = draft.lines;
  const { problems } = await checkFile(draft, signal);
  return problems.flatMap((each): Found[] => {
    const isOwn = each.file === draft.file && each.line >= first && each.line <= last;
    return isOwn || each.stops_saving ? [{ ...each, isOwn, path: isOwn ? each.path : [] }] : [];
  });
}

/** Checks the text whenever the typing pauses. */
export function useCheck(file: string, { before, after }: Place, own: string, enabled: boolean) {
  const latest = useMemo(
    () => toCheck(file, { before, own, after }, own),
    [file, before, own, after],
  );
  const [draft] = useDebouncedValue(latest, PAUSE_MS);
  const query = useQuery({
    queryKey: ["draft-check", draft],
    queryFn: ({ signal }) => problemsOf(draft, signal),
    placeholderData: keepPreviousData,
    gcTime: 0,
    enabled: enabled && draft === latest,
  });
  return {
    problems: (enabled && query.data) || NONE,
    isUnderWay: enabled && (draft !== latest || query.isFetching),
    isOn: enabled,
    error: query.error,
  };
}
