import { AiMark } from "./AiMark";
import { useAiFacts } from "./useAiFacts";

/** Tells of a model before anything is sent to it. A search alone does not count as one. */
export function AiNotice({ action }: { action: string }) {
  const asksAModel = useAiFacts(action).data?.sendings.some(({ job }) => job !== "embedding");
  return asksAModel ? <AiMark action={action} label="Uses AI" /> : null;
}
