"""Reads the arguments: -C may stand anywhere, and with --json a wrong call is JSON too."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import typer
from typer.core import TyperGroup

from deskhand.cli.options import WRONG_CALL, print_json
from deskhand.core.errors import InputError

_WANTS_JSON = "deskhand.wants_json"


class Commands(TyperGroup):
    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        end = args.index("--") if "--" in args else len(args)
        ctx.meta[_WANTS_JSON] = "--json" in args[:end]
        with _wrong_calls_as_json(ctx):
            return super().parse_args(ctx, [*_folder_first(args[:end]), *args[end:]])

    def invoke(self, ctx: Any) -> Any:
        with _wrong_calls_as_json(ctx):
            return super().invoke(ctx)


def _folder_first(args: list[str]) -> list[str]:
    if "-C" not in args[:-1]:
        return args
    at = args.index("-C")
    return [*args[at : at + 2], *_folder_first([*args[:at], *args[at + 2 :]])]


@contextmanager
def _wrong_calls_as_json(context: Any) -> Iterator[None]:
    try:
        yield
    except typer.TyperException as error:
        if not context.meta[_WANTS_JSON]:
            raise
        from deskhand.runs.result import turned_away

        print_json(turned_away(InputError(error.format_message())).to_json())
        raise typer.Exit(WRONG_CALL) from None
