import { Page } from "@/ui/Page";

export default function Models() {
  return <Page title="Models">PLACEHOLDER</Page>;
}
