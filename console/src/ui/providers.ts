import type { Shapes } from "@/api/client";

type Destination = Shapes["Destination"];

const PROVIDERS: Record<Destination["provider"], string> = {
  embedded: "Embedded",
  openai: "OpenAI",
  anthropic: "Anthropic",
  google: "Google",
  azure: "Azure OpenAI",
  bedrock: "Amazon Bedrock",
  "openai-compatible": "OpenAI-compatible",
};

/** Who gets what is sent to a model. */
export function recipientOf({ provider, stays_here, has_own_address, host }: Destination): string {
  if (stays_here) return "this server";
  if (!has_own_address) return PROVIDERS[provider];
  if (provider === "azure") return [PROVIDERS.azure, host].filter(Boolean).join(" at ");
  return host ?? "a service that your administrator chose";
}
