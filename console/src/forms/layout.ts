import { useQuery } from "@tanstack/react-query";
import { api, got, type Json, type Shapes } from "@/api/client";
import { parseExactly } from "@/api/json";
import { labelOf } from "@/ui/words";
import { isTrue } from "./fields/Choices";
import { controlOf, type Schema, simplified } from "./fields/schema";

export type Layout = Shapes["FormLayout"];

export function useLayout(name: string) {
  return useQuery({
    queryKey: ["forms", name],
    queryFn: () => got(api.GET("/api/forms/{name}", { params: { path: { name } } })),
  });
}

export function titleOf(form: Shapes["ListedForm"]): string {
  return form.title ?? form.name.split(".").map(labelOf).join(": ");
}

/** All its sections as one. */
export function schemaOf({ sections }: Layout): Schema & { properties: Record<string, Schema> } {
  const parts: Schema[] = sections.map((section) => section.input);
  return {
    type: "object",
    properties: Object.assign({}, ...parts.map((part) => part.properties)),
    required: parts.flatMap((part) => part.required ?? []),
  };
}

/** From `?field=value`. A list repeats its name, and an object is JSON. */
export function prefilled(layout: Layout, address: URLSearchParams): Json {
  const given = Object.entries(schemaOf(layout).properties).filter(([name]) => address.get(name));
  return Object.fromEntries(given.map(([name, of]) => [name, read(of, address.getAll(name))]));
}

function read(given: Schema, texts: string[]): unknown {
  const schema = simplified(given);
  const [text = ""] = texts;
  const control = controlOf(schema);
  if (control === "list" || control === "several") {
    const whole = parsed(text);
    return Array.isArray(whole) ? whole : texts.map((each) => read(schema.items ?? {}, [each]));
  }
  if (control === "boolean") return isTrue(text);
  return control === "object" || control === "free" ? parsed(text) : text;
}

function parsed(text: string): unknown {
  try {
    return parseExactly(text);
  } catch {
    return text;
  }
}
