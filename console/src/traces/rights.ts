import { useMay } from "@/api/me";

export function useReadsFeedback(): boolean {
  return [useMay("read_traces"), useMay("edit_definitions")].some(Boolean);
}
