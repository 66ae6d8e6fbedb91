import { usePathParts } from "@/ui/links";
import { CaseList } from "./CaseList";
import { CasePage } from "./CasePage";

export default function Cases() {
  const [, id] = usePathParts();
  return id ? <CasePage key={id} id={id} /> : <CaseList />;
}
