import { Page } from "@/ui/Page";

export default function Tables() {
  return <Page title="Tables">PLACEHOLDER</Page>;
}
