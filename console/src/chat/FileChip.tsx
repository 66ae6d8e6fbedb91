import { CloseButton, Loader, UnstyledButton } from "@mantine/core";
import { useMutation } from "@tanstack/react-query";
import { FileText } from "lucide-react";
import { fetchFile } from "@/runs/files";
import { saveAs } from "@/ui/saveAs";
import { Failed } from "@/ui/states";
import classes from "./Thread.module.css";

type Props = { name: string; upload?: string; onRemove?: () => void };

/** Without `upload`, the file is still on its way. */
export function FileChip({ name, upload, onRemove }: Props) {
  const download = useMutation({
    mutationFn: async () => saveAs(name, await fetchFile("uploads", upload ?? "")),
  });
  const isBusy = !upload || download.isPending;
  return (
    <>
      <span className={classes.chip} aria-busy={isBusy}>
        {isBusy ? <Loader size={14} /> : <FileText size={14} />}
        <UnstyledButton title="Download" disabled={isBusy} onClick={() => download.mutate()}>
          {name}
        </UnstyledButton>
        {onRemove && <CloseButton size="sm" aria-label={`Remove ${name}`} onClick={onRemove} />}
      </span>
      <Failed error={download.error} />
    </>
  );
}
