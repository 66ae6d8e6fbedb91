import type { Model } from "./queries";

/** How a model did on some rows. */
export type Measured = Pick<
  Model,
  | "rows"
  | "accuracy"
  | "brier_score"
  | "classes"
  | "confusion"
  | "mean_absolute_error"
  | "r2"
  | "residuals"
  | "importance"
>;
type Figure = { label: string; of: (measured: Measured) => string };

export const STALE = "The definition or the table has changed since the training. Train it again.";

const SIMPLEST_FIRST = ["baseline", "linear", "forest", "boosted", "ensemble"];

export const ABOUT: Record<string, string> = {
  baseline: "Ignores the fields. A useful model beats it.",
  linear: "Gives each field a weight.",
  forest: "Averages many decision trees.",
  boosted: "Trees that correct each other.",
  ensemble: "A blend of the others.",
};

export const percent = (share: number) =>
  share.toLocaleString(undefined, { style: "percent", minimumFractionDigits: 1 });

export const rounded = (value: number) =>
  value.toLocaleString(
    undefined,
    Math.abs(value) < 1000 ? { maximumSignificantDigits: 3 } : { maximumFractionDigits: 0 },
  );

export const FIGURES: Record<Model["task"], Figure[]> = {
  classification: [
    { label: "Accuracy", of: (it) => percent(it.accuracy ?? 0) },
    { label: "Brier score", of: (it) => (it.brier_score ?? 0).toFixed(3) },
  ],
  regression: [
    { label: "Average error", of: (it) => rounded(it.mean_absolute_error ?? 0) },
    { label: "R²", of: (it) => (it.r2 ?? 0).toFixed(3) },
  ],
};

export const HOW_TO_READ: Record<Model["task"], string> = {
  classification:
    "Accuracy is the share that a model got right. The Brier score is the error of its probabilities, so lower is better.",
  regression:
    "The average error is how far off a model was. R² is the share of the variation that it explains, so higher is better.",
};

/** The recommended one, and then the others from the most elaborate to the baseline. */
export function inOrder(models: Model[]): Model[] {
  const place = (model: Model) => SIMPLEST_FIRST.indexOf(model.name);
  return models.toSorted((a, b) => Number(b.best) - Number(a.best) || place(b) - place(a));
}
