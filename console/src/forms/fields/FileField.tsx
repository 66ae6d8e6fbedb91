import { CloseButton, Loader, Stack, TextInput } from "@mantine/core";
import { useMutation } from "@tanstack/react-query";
import { Paperclip } from "lucide-react";
import { api, got } from "@/api/client";
import { textOf } from "@/ui/words";
import classes from "./fields.module.css";
import { LookupField } from "./LookupField";
import { common, type FieldProps, useFault } from "./props";
import { asObject, isBlank } from "./schema";

export function FileField(props: FieldProps) {
  const { label, value, disabled, onChange } = props;
  const upload = useMutation({ mutationFn: uploaded, onSuccess: (kept) => onChange(kept) });
  const ref = useFault<HTMLInputElement>(upload.isPending ? "The file is still on its way." : "");
  if (!isBlank(value)) {
    const file = asObject(value);
    const remove = () => onChange(undefined);
    return (
      <TextInput
        {...common(props)}
        key="kept"
        readOnly
        value={textOf(file.name ?? file.key ?? value)}
        leftSection={<Paperclip size={15} />}
        rightSection={
          <CloseButton aria-label={`Remove ${label}`} disabled={disabled} onClick={remove} />
        }
      />
    );
  }
  return (
    <TextInput
      {...common(props)}
      ref={ref}
      type="file"
      classNames={{ input: classes.file }}
      error={upload.error?.message}
      rightSection={upload.isPending && <Loader size="xs" aria-label="Uploading" />}
      onChange={({ target }) => {
        const file = target.files?.[0];
        if (file) upload.mutate(file, { onError: () => Object.assign(target, { value: "" }) });
      }}
    />
  );
}

/** A file that is a record's attachment is searched for. Any other can be uploaded. */
export function RecordOrFile(props: FieldProps) {
  const { label, value } = props;
  if (asObject(value) === value) return <FileField {...props} />;
  return (
    <Stack gap={6}>
      <LookupField {...props} />
      {isBlank(value) && (
        <FileField {...props} isEntry required={false} label={`${label}: or upload a file`} />
      )}
    </Stack>
  );
}

function uploaded(file: File) {
  const form = new FormData();
  form.set("file", file);
  return got(api.POST("/api/uploads", { body: { file: file.name }, bodySerializer: () => form }));
}
