import { useMay } from "@/api/me";

/** Whether the user reads everyone's runs, and not only their own. */
export function useReadsTraces(): boolean {
  return [useMay("read_traces"), useMay("read_trace_data")].some(Boolean);
}
