import { Page } from "@/ui/Page";

export default function Cases() {
  return <Page title="Cases">PLACEHOLDER</Page>;
}
