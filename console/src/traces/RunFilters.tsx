import { Autocomplete, NativeSelect, SimpleGrid, TextInput } from "@mantine/core";
import { useActions } from "@/api/actions";
import type { Shapes } from "@/api/client";
import { useFilters } from "@/inbox/useFilters";
import { labelOf } from "@/ui/words";
import { useReadsTraces } from "./rights";

const STATUSES: Shapes["Run"]["status"][] = [
  "done",
  "failed",
  "waiting",
  "running",
  "rejected",
  "cancelled",
];
export const NO_FILTERS = { user: null, action: null, status: null, from: null, to: null };

/** The address's filters, as the server takes them. Days are those of the reader's clock. */
export function useRunFilters() {
  const { get } = useFilters();
  return {
    user: get("user")?.trim(),
    action: get("action")?.trim(),
    status: STATUSES.find((each) => each === get("status")),
    since: startOf(get("from"), 0),
    before: startOf(get("to"), 1),
  };
}

function startOf(day: string | undefined, daysLater: number): string | undefined {
  const moment = new Date(`${day}T00:00`);
  moment.setDate(moment.getDate() + daysLater);
  // A year that is still being typed is no filter yet.
  const year = moment.getFullYear();
  return year > 1900 && year < 9999 ? moment.toISOString() : undefined;
}

export function RunFilters({ runs }: { runs: Shapes["Run"][] }) {
  const [{ get, set }, actions] = [useFilters(), useActions().data ?? []];
  const bound = (name: string) => ({
    value: get(name) ?? "",
    onChange: (given: string | { target: { value: string } }) =>
      set({ [name]: typeof given === "string" ? given : given.target.value }),
  });
  const names = [...runs.map(({ action }) => action), ...actions.map(({ name }) => name)];
  const statuses = STATUSES.map((value) => ({ value, label: labelOf(value) }));
  return (
    <SimpleGrid cols={{ base: 2, sm: 3, md: 5 }} spacing="xs">
      {useReadsTraces() && (
        <Autocomplete
          label="User"
          placeholder="Anyone"
          data={distinct(runs.map(({ user }) => user))}
          {...bound("user")}
        />
      )}
      <Autocomplete
        label="Agent or action"
        placeholder="Any"
        limit={8}
        data={distinct(names)}
        {...bound("action")}
      />
      <TextInput label="From" type="date" {...bound("from")} />
      <TextInput label="To" type="date" {...bound("to")} />
      <NativeSelect
        label="Status"
        data={[{ value: "", label: "Any" }, ...statuses]}
        {...bound("status")}
      />
    </SimpleGrid>
  );
}

function distinct(names: string[]): string[] {
  return [...new Set(names)];
}
