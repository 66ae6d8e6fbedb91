import { useState } from "react";
import { newKey, type Shapes, send } from "@/api/client";
import type { ChangeDraft } from "./useDraft";

type Upload = { id: string; name: string; error?: string };

const MOST_BYTES = 50_000_000;

/** Uploads each file at once, and adds it to the draft. */
export function useAttaching(change: ChangeDraft) {
  const [uploads, setUploads] = useState<Upload[]>([]);
  const dismiss = (id: string) => setUploads((all) => all.filter((each) => each.id !== id));

  async function attach(files: Iterable<File>) {
    const queue = [...files].map((file) => ({ id: newKey(), name: file.name, file }));
    setUploads((all) => [...all.filter(({ error }) => !error), ...queue]);
    for (const { id, file } of queue) {
      try {
        const kept = await upload(file);
        change((draft) => ({ files: [...draft.files, kept] }));
        dismiss(id);
      } catch (failure) {
        const error = (failure as Error).message;
        setUploads((all) => all.map((each) => (each.id === id ? { ...each, error } : each)));
      }
    }
  }

  return { uploads, attach, dismiss, isUploading: uploads.some(({ error }) => !error) };
}

async function upload(file: File): Promise<Shapes["Upload"]> {
  if (file.size > MOST_BYTES) throw new Error(`A file may have ${MOST_BYTES / 1e6} MB.`);
  const body = new FormData();
  body.set("file", file);
  return (await send(new Request("/api/uploads", { method: "POST", body }))).json();
}
