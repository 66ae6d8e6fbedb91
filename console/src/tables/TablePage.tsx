import { Button } from "@mantine/core";
import { Plus, Table2 } from "lucide-react";
import { Page } from "@/ui/Page";
import { Empty, Loaded } from "@/ui/states";
import { labelOf } from "@/ui/words";
import { Browser } from "./Browser";
import { useLayout } from "./queries";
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
      about={query.data?.description}
      back={{ href: "/tables", label: "Tables" }}
      actions={add}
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
