"""Opens the file that a reference names, under the caller's rights."""

import asyncio
from collections.abc import Mapping
from typing import Any

from deskhand.core.context import NOTE, Context
from deskhand.core.errors import InputError, Rejected, shortened
from deskhand.core.files import FILE, File, checked_reference, fingerprint
from deskhand.core.pause import Waiting
from deskhand.core.types import Input
from deskhand.core.values import Json, plain
from deskhand.data.attachments import Attachments
from deskhand.runs.uploads import Uploads


async def open_file(context: Context, declared: Input, value: Any, name: str) -> File:
    if declared.table and not isinstance(value, Mapping):
        value = {"table": declared.table, "key": value}
    reference = checked_reference(value, name)
    if "upload" in reference:
        uploads, user = context.services[Uploads], context.principal.owner
        return await asyncio.to_thread(uploads.fetch, reference["upload"], user)
    table, key = reference["table"], plain(reference["key"])
    attachment = reference.get("attachment") or await _chosen(context, table, key)
    file = await asyncio.to_thread(Attachments(context, table, key).read, attachment)
    await _insist_on_the_same(context, file)
    return file


async def _insist_on_the_same(context: Context, file: File) -> None:
    """A replay reads a record's file again. The journal refuses a step whose input has changed."""

    async def nothing(step: Context) -> Json:
        return {}

    digest = await asyncio.to_thread(fingerprint, file.content)
    await context.step(NOTE, "the reading of a record's file", digest, nothing)


async def _chosen(context: Context, table: str, key: Any) -> str:
    async def list_them(step: Context) -> Json:
        return {"names": await asyncio.to_thread(Attachments(step, table, key).names)}

    names: Json = (await context.step(FILE, table, {"key": key}, list_them))["names"]
    record = f"{table} {shortened(key)}"
    if not names:
        raise InputError(f"{record} has no attachment.", code="unknown_file")
    if len(names) == 1:
        return next(iter(names))
    question = f"Which attachment of {record} do you mean?"
    waiting = Waiting.choice(question, list(names.items()), f"{FILE} {table} {key}", table)
    if (chosen := (await context.pause(waiting))["choose"]) is None:
        raise Rejected(f"No attachment of {record} was chosen.")
    return str(chosen)
