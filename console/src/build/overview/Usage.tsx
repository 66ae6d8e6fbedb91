import { Page } from "@/ui/Page";

export default function Usage() {
  return <Page title="Usage">PLACEHOLDER</Page>;
}
