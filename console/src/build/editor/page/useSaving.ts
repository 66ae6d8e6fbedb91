import { useMutation, useQueryClient } from "@tanstack/react-query";
import { ApiError } from "@/api/client";
import { fileKey, readFile, writeFile } from "../queries";
import { type Place, withFinalBreak } from "../yaml/documents";
import { problemsOf, toCheck } from "./useCheck";
import type { Editing } from "./useEditing";

/** What an editor edits: one definition, or a whole file. */
export type Subject = {
  file: string;
  /** Where it stands in a text of its file. With no `own` text, it is not in there. */
  placeIn: (text: string) => Place;
  /** The address of its editor once this text is saved. */
  addressOf: (text: string) => string;
  onSaved?: (text: string) => void;
};

export type Outcome = "saved" | "outdated" | "doubtful";

/** The file is read again first, so that what others changed elsewhere in it stays. */
export function useSaving(subject: Subject, editing: Editing) {
  const queries = useQueryClient();
  const { file } = subject;
  const save = async ({ anyway }: { anyway: boolean }): Promise<Outcome> => {
    const { text, base } = editing;
    const newest = await readFile(file);
    queries.setQueryData(fileKey(file), newest);
    const place = subject.placeIn(newest.text);
    if (place.own && place.own !== base && place.own !== text) return "outdated";
    const draft = toCheck(file, place, text);
    const mistakes = anyway ? [] : (await problemsOf(draft)).filter((each) => !each.advice);
    const refusals = mistakes.filter((each) => each.stops_saving).map((each) => each.message);
    if (refusals.length) throw new ApiError("invalid_definition", refusals.join("\n"));
    if (mistakes.length) return "doubtful";
    try {
      queries.setQueryData(fileKey(file), await writeFile(file, draft.text, newest.version));
    } catch (error) {
      const isNewer = error instanceof ApiError && error.code === "edited_meanwhile";
      if (isNewer && (await readFile(file)).version !== newest.version) return save({ anyway });
      throw error;
    }
    editing.markSaved(text, place.after ? withFinalBreak(text) : text, subject.addressOf(text));
    subject.onSaved?.(text);
    // Definitions decide what every other page shows.
    queries.invalidateQueries();
    return "saved";
  };
  return useMutation({ mutationFn: save });
}
