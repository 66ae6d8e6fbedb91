import { Button } from "@mantine/core";
import { useMutation } from "@tanstack/react-query";
import { SearchX, Table2 } from "lucide-react";
import { useCallback, useMemo } from "react";
import type { Json } from "@/api/client";
import { columnsOf } from "@/ui/rows/columns";
import { exportCsv } from "@/ui/rows/csv";
import { Frame } from "@/ui/rows/Frame";
import { Grid } from "@/ui/rows/Grid";
import { Empty, Failed, Loading } from "@/ui/states";
import { counted } from "@/ui/words";
import { Filters } from "./Filters";
import { allRows, keyOf, type Layout, useRows } from "./queries";
import { hasCode } from "./useEdit";
import type { ChangeView, View } from "./view";

export type TableProps = { layout: Layout; view: View; change: ChangeView };

export function Browser({ layout, view, change }: TableProps) {
  const query = useRows(layout.name, view);
  const { data, hasNextPage, isFetching, isError, fetchNextPage } = query;
  const names = useMemo(() => layout.fields.map((field) => field.name), [layout]);
  const rows = useMemo(() => data?.pages.flatMap((page) => page.rows) ?? [], [data]);
  const columns = useMemo(() => columnsOf(rows, names), [rows, names]);
  const open = useCallback((row: Json) => change({ record: keyOf(layout, row) }), [layout, change]);
  const exporting = useMutation({
    mutationFn: async () => exportCsv(layout.name, names, await allRows(layout.name, view)),
  });
  const [first] = data?.pages ?? [];
  const isWronglyAsked = hasCode(query.error, "invalid_input");
  return (
    <>
      <Filters {...{ layout, view, change }} given={first?.given ?? []} />
      <Failed error={query.error} retry={isWronglyAsked ? undefined : query.refetch} />
      {isWronglyAsked && <ShowAll change={change} />}
      <Failed error={exporting.error} />
      {!first && !isError && <Loading />}
      {first && rows.length === 0 && <NoRows {...{ layout, view, change }} />}
      {rows.length > 0 && (
        <Frame
          count={counted(Math.max(first?.total ?? 0, rows.length), "record")}
          isStale={query.isPlaceholderData}
          onExport={() => exporting.mutate()}
          exporting={exporting.isPending}
        >
          <Grid
            {...{ columns, rows }}
            name={layout.name}
            startsOverAt={JSON.stringify([view.search, view.where, view.action])}
            sort={view.sort}
            onSort={(sort) => change({ sort }, { replace: true })}
            onOpen={layout.key.length > 0 ? open : undefined}
            onEnd={hasNextPage && !isFetching && !isError ? fetchNextPage : undefined}
          />
        </Frame>
      )}
    </>
  );
}

function NoRows({ view, change }: TableProps) {
  if (!view.search && !view.action && view.where.length === 0) {
    return <Empty icon={Table2} title="No records here yet" />;
  }
  return (
    <Empty icon={SearchX} title="No record matches">
      <ShowAll change={change} />
    </Empty>
  );
}

function ShowAll({ change }: Pick<TableProps, "change">) {
  const clear = () => change({ search: "", where: [], sort: null, action: null, input: null });
  return (
    <Button variant="default" w="fit-content" flex="none" onClick={clear}>
      Show all records
    </Button>
  );
}
