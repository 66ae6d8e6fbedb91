import { ActionIcon } from "@mantine/core";
import { useClipboard } from "@mantine/hooks";
import { Check, Copy } from "lucide-react";

export function CopyText({ text, label }: { text: string; label: string }) {
  const { copy, copied } = useClipboard();
  // A page that came over plain HTTP has no clipboard.
  if (!navigator.clipboard) return null;
  return (
    <ActionIcon
      variant="subtle"
      color="gray"
      title={label}
      aria-label={copied ? "Copied" : label}
      onClick={() => copy(text)}
    >
      {copied ? <Check size={15} /> : <Copy size={15} />}
    </ActionIcon>
  );
}
