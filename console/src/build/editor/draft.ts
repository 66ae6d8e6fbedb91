import type { Json } from "@/api/client";

export type Path = (string | number)[];

export type DraftProblem = { message: string; line: number; path: Path; advice: boolean };

/** One definition as it stands in its editor. */
export type Draft = {
  kind: string;
  name: string;
  /** The JSON Schema of its kind. */
  schema: Json;
  value: Json;
  /** Its whole file with the unsaved changes. */
  file: { file: string; text: string };
  isSaved: boolean;
  /** What `check` says of the file as it stands. */
  problems: DraftProblem[];
  /** These keep the comments. `undefined` removes a key, or an entry of a list. */
  set: (path: Path, value: unknown) => void;
  insert: (list: Path, position: number, value: unknown) => void;
  move: (list: Path, from: number, to: number) => void;
  /** Gives the last key of the path another name, in its place. */
  rename: (path: Path, name: string) => void;
};
