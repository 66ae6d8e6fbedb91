import { usePathParts } from "@/ui/links";
import { TableList } from "./TableList";
import { TablePage } from "./TablePage";

export default function Tables() {
  const [, table] = usePathParts();
  return table === undefined ? <TableList /> : <TablePage key={table} table={table} />;
}
