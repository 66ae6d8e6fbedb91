import { usePathname } from "wouter/use-browser-location";

/** An address from parts that may hold any text: `pathOf("tables", name)`. */
export function pathOf(...parts: string[]): string {
  return parts.map((part) => `/${encodeURIComponent(part)}`).join("");
}

/** The reverse. The router decodes an address only in part, so its own parameters are not exact. */
export function usePathParts(): string[] {
  return usePathname().split("/").filter(Boolean).map(decodeURIComponent);
}

export const chatPath = (conversation: string) => pathOf("chat", conversation);
export const runPath = (run: string) => pathOf("runs", run);
export const tracePath = (run: string) => pathOf("traces", run);
export const tablePath = (table: string) => pathOf("tables", table);
export const formPath = (name: string) => pathOf("forms", name);
export const casePath = (id: string) => pathOf("cases", id);
export const editorPath = (kind: string, name: string) =>
  pathOf("build", "definitions", kind, name);
export const newDefinitionPath = (kind: string) => pathOf("build", "definitions", kind);
