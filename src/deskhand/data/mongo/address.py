"""A MongoDB URL, which unlike others may list several hosts, and the classes that serve it."""

from typing import TYPE_CHECKING
from urllib.parse import unquote, urlsplit

import sqlalchemy as sa

from deskhand.core.errors import DefinitionError
from deskhand.core.extras import how_to_install

if TYPE_CHECKING:
    from deskhand.data.backends.base import Backend
    from deskhand.data.database import Database

PRODUCT = "mongodb"


def is_mongodb(url: str) -> bool:
    return url.startswith((f"{PRODUCT}://", f"{PRODUCT}+srv://"))


def product() -> tuple[type["Backend"], type["Database"]]:
    try:
        from deskhand.data.mongo.backend import MongoDB
        from deskhand.data.mongo.database import MongoDatabase
    except ModuleNotFoundError:
        raise DefinitionError(
            f"MongoDB needs a driver. {how_to_install('mongodb')}",
            code="invalid_source",
        ) from None
    return MongoDB, MongoDatabase


def parts_of(url: str) -> sa.URL:
    """The driver gets the URL as it was written, which is kept as the query's `written`."""
    parts = urlsplit(url)
    signs_in, _, hosts = parts.netloc.rpartition("@")
    user, _, password = signs_in.partition(":")
    return sa.URL.create(
        parts.scheme,
        username=unquote(user) or None,
        password=unquote(password) or None,
        host=hosts,
        database=unquote(parts.path.removeprefix("/")) or None,
        query={"written": url},
    )
