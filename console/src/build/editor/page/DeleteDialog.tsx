import { useMutation, useQueryClient } from "@tanstack/react-query";
import { useLocation } from "wouter";
import { ApiError } from "@/api/client";
import { fileKey, readFile, writeFile } from "../queries";
import { fileWithout } from "../yaml/documents";
import { Confirm } from "./Confirm";
import type { Subject } from "./useSaving";

type Props = {
  title: string;
  subject: Subject;
  saved: string;
  onGone: () => void;
  close: () => void;
};

export function DeleteDialog({ title, subject, saved, onGone, close }: Props) {
  const queries = useQueryClient();
  const [, navigate] = useLocation();
  const { file } = subject;
  const deletion = useMutation({
    mutationFn: async () => {
      const newest = await readFile(file);
      queries.setQueryData(fileKey(file), newest);
      const place = subject.placeIn(newest.text);
      if (place.own !== saved) {
        throw new ApiError("edited_meanwhile", "It has just been changed. Look at it first.");
      }
      return writeFile(file, fileWithout(place), newest.version);
    },
    onSuccess: (written) => {
      onGone();
      navigate("/build/definitions");
      queries.setQueryData(fileKey(file), written);
      queries.invalidateQueries();
    },
  });
  return (
    <Confirm
      title={`Delete ${title}?`}
      verb="Delete"
      isPending={deletion.isPending}
      error={deletion.error}
      confirm={deletion.mutate}
      close={close}
    >
      {title === file ? "The file goes, with all that it defines." : `It is taken out of ${file}.`}{" "}
      This is refused while another definition needs it.
    </Confirm>
  );
}
