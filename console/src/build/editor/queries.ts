import { useQuery } from "@tanstack/react-query";
import { ApiError, api, got, type Shapes } from "@/api/client";

export type Outline = Shapes["Outline"];

export const OUTLINE = ["outline"];
export const fileKey = (file: string) => ["definition-file", file];

export function useOutline() {
  return useQuery({
    queryKey: OUTLINE,
    queryFn: () => got(api.GET("/api/outline")),
    // Every field that offers names asks for it.
    staleTime: 5_000,
  });
}

export function useKindSchema(kind: string) {
  return useQuery({
    queryKey: ["kind", kind],
    queryFn: async () =>
      (await got(api.GET("/api/kinds/{kind}", { params: { path: { kind } } }))).json_schema,
    staleTime: Infinity,
  });
}

export function useFieldNames(table: string | undefined) {
  const params = { query: { table: table ?? "" } };
  return useQuery({
    queryKey: [...OUTLINE, "fields", table],
    queryFn: () => got(api.GET("/api/outline/fields", { params })),
    enabled: table !== undefined,
    staleTime: 60_000,
  }).data?.fields.map((name) => ({ name }));
}

/** A file that does not exist has no text, and no version. */
export type SavedFile = { text: string; version?: string };

export async function readFile(file: string): Promise<SavedFile> {
  try {
    return await got(api.GET("/api/definitions/{file}", { params: { path: { file } } }));
  } catch (error) {
    if (error instanceof ApiError && error.code === "not_found") return { text: "" };
    throw error;
  }
}

export function useFile(file: string, enabled: boolean) {
  return useQuery({ queryKey: fileKey(file), queryFn: () => readFile(file), enabled });
}

/** With null for its text, the file is deleted. */
export async function writeFile(file: string, text: string | null, version?: string) {
  const params = { path: { file }, header: version ? { "if-match": version } : {} };
  if (text !== null) return got(api.PUT("/api/definitions/{file}", { params, body: { text } }));
  await api.DELETE("/api/definitions/{file}", { params });
  return { text: "" };
}

export function checkFile(body: Shapes["DraftToCheck"], signal?: AbortSignal) {
  return got(api.POST("/api/drafts/check", { body, signal }));
}

export function filePath(file: string, line?: number): string {
  return `/build/definitions?${new URLSearchParams({ file, ...(line && { line: `${line}` }) })}`;
}
