import { Page } from "@/ui/Page";

export default function Network() {
  return <Page title="Network">PLACEHOLDER</Page>;
}
