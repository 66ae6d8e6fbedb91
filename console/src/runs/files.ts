import { send } from "@/api/client";
import { pathOf } from "@/ui/links";

/** Through `send` rather than a link, which would not carry an embedded page's token. */
export async function fetchFile(...path: string[]): Promise<Blob> {
  return (await send(new Request(pathOf("api", ...path)))).blob();
}
