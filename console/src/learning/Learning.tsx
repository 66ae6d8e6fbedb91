import { Page } from "@/ui/Page";

export default function Learning() {
  return <Page title="Learning">PLACEHOLDER</Page>;
}
