import { FileText } from "lucide-react";
import classes from "../Runs.module.css";
import type { Citation } from "./shapes";

/** Each opens to its passage, as the document has it. */
export function Citations({ citations }: { citations: Citation[] }) {
  const distinct = new Map(citations.map((each) => [JSON.stringify(each), each]));
  if (distinct.size === 0) return null;
  return (
    <div>
      {[...distinct].map(([key, { file, page, section, passage }]) => (
        <details key={key} className={classes.note}>
          <summary>
            <FileText size={15} />
            <span>
              Source: <b>{[file, page && `page ${page}`, section].filter(Boolean).join(", ")}</b>
            </span>
          </summary>
          <blockquote>{String(passage ?? "")}</blockquote>
        </details>
      ))}
    </div>
  );
}
