import { Button } from "@mantine/core";
import { Plus, Table2 } from "lucide-react";
import { Page } from "@/ui/Page";
import { Empty, Loaded } from "@/ui/states";
import { labelOf } from "@/ui/words";
import { Browser } from "./Browser";
import { OddRecords } from "./OddRecords";
import { type Layout, useLayout } from "./queries";
import { NewRecordDrawer, RecordDrawer } from "./RecordDrawer";
import { hasCode } from "./useEdit";
import { useView } from "./view";

export function TablePage({ table }: { table: string }) {
  const query = useLayout(table);
  const [view, change] = useView();
  const add = query.data?.create && (
    <Button leftSection={<Plus size={16} />} onClick={() => change({ adding: true, record: null })}>
      New record
    </Button>
  );
  return (
    <Page
      title={labelOf(table)}
      about={query.data && aboutOf(query.data)}
      back={{ href: "/tables", label: "Tables" }}
      actions={
        query.data && (
          <>
            <OddRecords layout={query.data} />
            {add}
          </>
        )
      }
      width="full"
    >
      {hasCode(query.error, "not_found") ? (
        <Empty icon={Table2} title="There is no such table" text="Or it is not one of yours." />
      ) : (
        <Loaded query={query}>
          {(layout) => (
            <>
              <Browser {...{ layout, view, change }} />
              <RecordDrawer {...{ layout, view, change }} />
              <NewRecordDrawer {...{ layout, view, change }} />
            </>
          )}
        </Loaded>
      )}
    </Page>
  );
}

function aboutOf({ description, fields }: Layout): string {
  const filled = fields.filter((it) => it.filled_by_a_model).map((it) => labelOf(it.name));
  if (filled.length === 0) return description;
  return `${description} A model can fill in: ${filled.join(", ")}.`;
}
