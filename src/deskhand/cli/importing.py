"""`import`."""

from pathlib import Path
from typing import Annotated, Any

import typer

from deskhand.cli.options import As, AsJson, Options, exit_status, print_json


def _option(metavar: str, meaning: str) -> Any:
    return typer.Option(metavar=metavar, help=meaning)


def import_file(
    context: typer.Context,
    file: Annotated[
        Path,
        typer.Argument(metavar="FILE", help="A CSV, TSV, Excel, ODS, JSON Lines or Parquet file."),
    ],
    source: Annotated[str, _option("NAME", "The source to load it into.")],
    table: Annotated[str, _option("NAME", "The table. It is created if it does not exist.")],
    replace: Annotated[
        bool, typer.Option("--replace", help="Delete the table's rows first, and do not append.")
    ] = False,
    encoding: Annotated[str, _option("NAME", "The encoding of a text file.")] = "utf-8",
    separator: Annotated[str | None, _option("CHARACTER", "What separates fields, or tab.")] = None,
    sheet: Annotated[str | None, _option("NAME", "The sheet of a workbook.")] = None,
    header_row: Annotated[
        int | None, _option("LINE", "The line that holds the column names, or 0 if none does.")
    ] = None,
    dates: Annotated[
        str | None, _option("ORDER", "day-first, month-first or year-first, for 01/02/2024.")
    ] = None,
    decimal: Annotated[str | None, _option("MARK", "point or comma, for 1.234 or 1,234.")] = None,
    extra_rows: Annotated[
        str | None, _option("WHAT", "skip or keep rows of totals, units, notes or a second header.")
    ] = None,
    text: Annotated[
        list[str] | None, _option("COLUMN", "Keep a column as written. May be repeated.")
    ] = None,
    ignore: Annotated[
        list[str] | None, _option("COLUMN", "Leave a column out. May be repeated.")
    ] = None,
    user: As = None,
    as_json: AsJson = False,
) -> None:
    """Load a file into a table, whole or not at all. Only admin may."""
    from deskhand.cli.display import show_error

    options = Options.of(context, user, as_json)
    with options.desk() as desk:
        result = desk.import_file(
            file,
            source=source,
            table=table,
            replace=replace,
            user=options.user,
            encoding=encoding,
            separator=separator,
            sheet=sheet,
            header_row=header_row,
            dates=dates,
            decimal=decimal,
            extra_rows=extra_rows,
            text=text,
            ignore=ignore,
        )
    if options.as_json:
        print_json(result.to_json())
    elif result.error:
        show_error(result.error["message"])
    else:
        _show(result.output)
    raise typer.Exit(exit_status(result))


def _show(loaded: dict[str, Any]) -> None:
    from deskhand.cli.display import counted, printable

    rows, table = counted(loaded["loaded"], "row"), loaded["table"]
    if loaded["created"]:
        outcome = f"Created {table} with {rows}."
    elif loaded["removed"]:
        outcome = f"Replaced {counted(loaded['removed'], 'row')} of {table} with {rows}."
    else:
        outcome = f"Added {rows} to {table}."
    columns = ", ".join(f"{name} ({kind})" for name, kind in loaded["columns"].items())
    for line in (outcome, f"Columns: {columns}.", *loaded["notes"]):
        typer.echo(printable(line))
