import { Button } from "@mantine/core";
import { useQuery } from "@tanstack/react-query";
import { ClipboardList, ExternalLink, type LucideIcon, Table2 } from "lucide-react";
import { useCallback } from "react";
import { Link, useLocation } from "wouter";
import { api, got, type Json, type Shapes } from "@/api/client";
import { RowsTable } from "@/ui/RowsTable";
import { labelOf, textOf } from "@/ui/words";
import { listedPath } from "./addresses";

type Props = {
  /** An entry of an answer's `tables`, or an action's rows with its name. */
  table: { action: string; rows: Json[]; truncated?: boolean; input?: Json };
  run: string | null;
};

const ROW_FIELD = /\$\{\s*row\.([^{}]*?)\s*\}/g;

/** The rows that an action gave, with the link to their table, form or address. */
export function ActionRows({ table: { action, rows, truncated, input }, run }: Props) {
  const { data: links } = useQuery({
    queryKey: ["table links", run, action, input],
    queryFn: () => got(api.POST("/api/tables/links", { body: { run: run ?? "", action, input } })),
    enabled: run !== null,
    staleTime: Number.POSITIVE_INFINITY,
  });
  const own = links?.own;
  const isByRow = Boolean(own?.address.match(ROW_FIELD));
  const [, navigate] = useLocation();
  const open = useCallback(
    (row: Json) => {
      const address = filled(own?.address ?? "", row) ?? "";
      if (staysHere(address)) navigate(address);
      else window.open(address, "_blank", "noopener,noreferrer");
    },
    [own, navigate],
  );
  const opens = isByRow && rows.every((row) => filled(own?.address ?? "", row) !== null);
  const actions = (
    <>
      {own && !isByRow && (
        <Leads
          to={own.address}
          icon={own.form ? ClipboardList : ExternalLink}
          label={wordsOn(own)}
        />
      )}
      {links?.table && (
        <Leads
          to={listedPath(links.table, action, links.input)}
          icon={Table2}
          label={`Open in ${labelOf(links.table)}`}
        />
      )}
    </>
  );
  const name = labelOf(action);
  return <RowsTable {...{ name, rows, truncated, actions }} onOpen={opens ? open : undefined} />;
}

function wordsOn({ label, form, address }: Shapes["TableOwnLink"]): string {
  return label ?? (form ? labelOf(form) : `Open ${URL.parse(address)?.host ?? "the page"}`);
}

/** Null where the row lacks a field, as when it is hidden from this user. */
function filled(address: string, row: Json): string | null {
  let isWhole = true;
  const whole = address.replace(ROW_FIELD, (_, name: string) => {
    const field = Object.keys(row).find((it) => it.toLowerCase() === name.toLowerCase());
    isWhole &&= field !== undefined;
    return encodeURIComponent(textOf(row[field ?? name]).toWellFormed());
  });
  return isWhole ? whole : null;
}

/** Inside another site, the console's pages open in a tab of their own. */
const staysHere = (address: string) => address.startsWith("/") && window.top === window.self;

function Leads({ to, icon: Icon, label }: { to: string; icon: LucideIcon; label: string }) {
  const look = { size: "compact-xs", h: 26, variant: "subtle", leftSection: <Icon size={14} /> };
  return staysHere(to) ? (
    <Button component={Link} href={to} {...look}>
      {label}
    </Button>
  ) : (
    <Button component="a" href={to} target="_blank" rel="noopener noreferrer" {...look}>
      {label}
    </Button>
  );
}
