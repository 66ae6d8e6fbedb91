import { Page } from "@/ui/Page";

export default function Forms() {
  return <Page title="Forms">PLACEHOLDER</Page>;
}
