"""SQLAlchemy's pool and errors around a driver that it has no dialect for."""

from collections.abc import Callable
from typing import Any

import sqlalchemy as sa
from sqlalchemy.dialects import registry
from sqlalchemy.engine.default import DefaultDialect
from sqlalchemy.sql.compiler import GenericTypeCompiler


class _Types(GenericTypeCompiler):
    def visit_TEXT(self, type_: Any, **_: Any) -> str:
        return "VARCHAR"


class PlainDialect(DefaultDialect):
    name = "deskhand"
    supports_statement_cache = True
    supports_native_boolean = True
    supports_native_decimal = True
    postfetch_lastrowid = False
    type_compiler_cls = _Types

    def do_rollback(self, dbapi_connection: Any) -> None:
        """These drivers either have no transaction, or lose it with the connection."""


registry.register(PlainDialect.name, __name__, PlainDialect.__name__)


def plain_engine(
    driver: Any, connect: Callable[[], Any], paramstyle: str, **pooling: Any
) -> sa.Engine:
    return sa.create_engine(
        f"{PlainDialect.name}://", module=driver, creator=connect, paramstyle=paramstyle, **pooling
    )
