/** What the script in the host's page and the page in its frame tell each other. */

export type Values = Record<string, unknown>;

export type ToFrame =
  | { type: "token"; token: string }
  | { type: "values"; values: Values }
  /** The fields that still hold what the button filled in. */
  | { type: "filled"; fields: string[] }
  | { type: "failed"; of: "token" | "values"; message: string };

export type ToHost =
  | { type: "token" }
  | { type: "values"; fields: string[] }
  | { type: "fill"; values: Values }
  | { type: "undo" }
  /** `overhang` is more, for a dialog, which covers what follows the frame. */
  | { type: "height"; pixels: number; overhang: number }
  | { type: "conversation"; conversation: string };
