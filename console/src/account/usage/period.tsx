import { NativeSelect } from "@mantine/core";
import { useInAddress } from "@/learning/address";

export type Period = { per: "day" | "month"; since: string; all: string[] };

const CHOICES = [
  { value: "7d", label: "Last 7 days", per: "day", count: 7 },
  { value: "30d", label: "Last 30 days", per: "day", count: 30 },
  { value: "90d", label: "Last 90 days", per: "day", count: 90 },
  { value: "12m", label: "Last 12 months", per: "month", count: 12 },
] as const;

function useChoice() {
  const [asked, ask] = useInAddress("period");
  return [CHOICES.find((it) => it.value === asked) ?? CHOICES[1], ask] as const;
}

/** Its days or months are in UTC, as the server counts them, and end with the present one. */
export function usePeriod(): Period {
  const [{ per, count }] = useChoice();
  const now = new Date();
  const [year, month, day] = [now.getUTCFullYear(), now.getUTCMonth(), now.getUTCDate()];
  const starts = Array.from({ length: count }, (_, at) => at + 1 - count).map((back) => {
    const start = per === "day" ? Date.UTC(year, month, day + back) : Date.UTC(year, month + back);
    return new Date(start).toISOString().slice(0, 10);
  });
  const all = per === "day" ? starts : starts.map((it) => it.slice(0, 7));
  return { per, since: starts[0] as string, all };
}

export function PeriodChoice() {
  const [{ value }, ask] = useChoice();
  return (
    <NativeSelect
      aria-label="Period"
      data={CHOICES.map(({ value, label }) => ({ value, label }))}
      value={value}
      onChange={(event) => ask(event.currentTarget.value)}
    />
  );
}
