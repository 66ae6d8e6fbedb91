import { usePathParts } from "@/ui/links";
import { FormList } from "./FormList";
import { FormPage } from "./FormPage";

/** At /forms, /forms/NAME and /forms/NAME/runs/RUN. */
export default function Forms() {
  const [, name, , run] = usePathParts();
  return name ? <FormPage key={name} name={name} run={run} /> : <FormList />;
}
