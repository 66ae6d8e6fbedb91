import { Page } from "@/ui/Page";

export default function Definitions() {
  return <Page title="Definitions">PLACEHOLDER</Page>;
}
