"""Routes that read tables. A record is changed by a call of `TableEditor`, like any action."""

from typing import Annotated

from fastapi import Depends, Query

from deskhand.core.errors import InputError
from deskhand.core.values import Json, from_text
from deskhand.records.browsing.history import history_of
from deskhand.records.browsing.links import links_of
from deskhand.records.browsing.listing import Wanted, page_of
from deskhand.records.browsing.records import Records, readable_tables
from deskhand.server.api import table_shapes as shapes
from deskhand.server.api.parameters import APage
from deskhand.server.api.shapes import Listing
from deskhand.server.bodies import new_router
from deskhand.server.replies import Reply
from deskhand.server.site import Asker

router = new_router("tables")


def _key(key: Annotated[str, Query(description='As JSON, such as {"id": 7}.')]) -> Json:
    if not isinstance(read := from_text(key, "'key'"), dict):
        raise InputError("'key' must be a JSON object.")
    return read


RecordKey = Annotated[Json, Depends(_key)]


@router.get("/tables", response_model=Listing[shapes.ListedTable])
def list_tables(asker: Asker) -> Reply:
    """All that you may read."""
    items = [
        {"name": each.name, "description": each.description, "source": each.source}
        for each in readable_tables(asker)
    ]
    return Reply({"items": items, "next": None})


@router.get("/tables/layout", response_model=shapes.TableLayout)
def get_table_layout(table: str, asker: Asker) -> Reply:
    """The fields that you see, what you may change by hand, and the models for its records."""
    return Reply(Records(asker, table).layout())


@router.post("/tables/rows", response_model=shapes.TablePage)
def list_table_rows(body: shapes.TableQuery, asker: Asker) -> Reply:
    """A page of rows. It changes nothing."""
    wanted = Wanted(**body.model_dump(exclude={"table"}))
    return Reply(page_of(Records(asker, body.table), wanted))


@router.get("/tables/record", response_model=shapes.TableRecord)
def get_table_record(table: str, key: RecordKey, asker: Asker) -> Reply:
    """One record, with its version."""
    return Reply(Records(asker, table).one(key))


@router.get("/tables/history", response_model=Listing[shapes.TableChange])
def list_record_changes(table: str, key: RecordKey, asker: Asker, page: APage) -> Reply:
    """The changes that Deskhand made to a record, the newest first, under today's rules."""
    return Reply(history_of(Records(asker, table), key, page))


@router.post("/tables/links", response_model=shapes.TableLinks)
def find_table_links(body: shapes.TableCall, asker: Asker) -> Reply:
    """Where the rows lead that an action gave in one of your runs. It changes nothing."""
    return Reply(links_of(asker, body.run, body.action, body.input))
