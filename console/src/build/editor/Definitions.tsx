import { useSearchParams } from "wouter";
import { usePathParts } from "@/ui/links";
import { DefinitionList } from "./list/DefinitionList";
import { FileEditor } from "./page/FileEditor";
import { OpenDefinition } from "./page/OpenDefinition";

export default function Definitions() {
  const [, , kind, name] = usePathParts();
  const [search] = useSearchParams();
  const [file, line] = [search.get("file"), Number(search.get("line")) || undefined];
  if (kind) return <OpenDefinition key={`${kind}/${name ?? ""}`} kind={kind} name={name} />;
  return file ? <FileEditor key={file} file={file} line={line} /> : <DefinitionList />;
}
