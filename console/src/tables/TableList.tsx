import { Text, TextInput } from "@mantine/core";
import { useQuery } from "@tanstack/react-query";
import { Search, SearchX, Table2 } from "lucide-react";
import { Link } from "wouter";
import { api, got, type Shapes } from "@/api/client";
import { tablePath } from "@/ui/links";
import { Page } from "@/ui/Page";
import { Empty, Loaded } from "@/ui/states";
import { labelOf } from "@/ui/words";
import classes from "./Tables.module.css";
import { useView } from "./view";

type Listed = Shapes["ListedTable"];

export function TableList() {
  const tables = useQuery({
    queryKey: ["tables"],
    queryFn: async () => (await got(api.GET("/api/tables"))).items,
  });
  return (
    <Page title="Tables" about="The records that you may see, straight from the database.">
      <Loaded query={tables}>
        {(all) =>
          all.length > 0 ? (
            <Searchable tables={all} />
          ) : (
            <Empty
              icon={Table2}
              title="No tables for you yet"
              text="An administrator can add tables to one of your roles."
            />
          )
        }
      </Loaded>
    </Page>
  );
}

function Searchable({ tables }: { tables: Listed[] }) {
  const [{ search }, change] = useView();
  const found = tables.filter(({ name, description }) =>
    `${name} ${labelOf(name)} ${description}`.toLowerCase().includes(search.trim().toLowerCase()),
  );
  return (
    <>
      <TextInput
        type="search"
        aria-label="Find a table"
        placeholder="Find a table"
        leftSection={<Search size={15} />}
        maw="22rem"
        value={search}
        onChange={({ target }) => change({ search: target.value }, { replace: true })}
      />
      {found.length === 0 && <Empty icon={SearchX} title="No table has that name" />}
      <div className={classes.list}>
        {found.map(({ name, description }) => (
          <Link key={name} href={tablePath(name)} className={classes.listed}>
            <Table2 size={16} className={classes.icon} />
            <Text fw={600} size="sm">
              {labelOf(name)}
            </Text>
            {description && (
              <Text size="sm" c="dimmed" lineClamp={2} className={classes.about}>
                {description}
              </Text>
            )}
          </Link>
        ))}
      </div>
    </>
  );
}
