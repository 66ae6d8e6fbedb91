"""How the request for one page follows from the page before."""

import re
from dataclasses import dataclass, replace
from typing import Any, Literal, Self

from pydantic import Field, model_validator

from deskhand.connectors.http.addresses import on_the_same_host
from deskhand.connectors.http.failures import Failure
from deskhand.connectors.http.reply import Reply
from deskhand.connectors.http.request import SAFE_METHODS, Request
from deskhand.connectors.selection.expression import check_expression, search
from deskhand.core.problems import Report
from deskhand.core.scope import Scope
from deskhand.core.settings import Settings

MOST_PAGES = 1_000
PAGES_UNLESS_SAID = 100

_KEYS = {
    "link": (),
    "next_url": ("next",),
    "cursor": ("next", "parameter", "in_"),
    "page": ("parameter", "in_", "start", "items"),
    "offset": ("parameter", "in_", "start", "items"),
}
_FIRST = {"page": 1, "offset": 0}
_LEADING_FIELDS = re.compile(r'\s*((\w+|"[^"]*")(\.(\w+|"[^"]*"))*)\s*($|[\[|])')


@dataclass(frozen=True, repr=False)
class Page:
    request: Request
    reply: Reply
    data: Any
    rows: list[Any]


class Paging(Settings):
    """How a service gives a long list in pages. `select` picks the rows of each."""

    type: Literal["link", "next_url", "cursor", "page", "offset"]
    """`link` follows the Link header, and `next_url` an address in the reply. `page` and `offset`
    count on until a page is empty."""
    next: str | None = None
    """For `next_url` and `cursor`: a JMESPath expression for it, which is null on the last page."""
    parameter: str | None = None
    """The parameter that takes the cursor, the page or the offset. By default, the type's name."""
    in_: Literal["query", "body"] = Field("query", alias="in")
    """Where that parameter goes. In the body, it may be a dotted path."""
    start: int | None = Field(None, ge=0)
    """The first page or offset. By default, 1 and 0."""
    items: str | None = None
    """For `page` and `offset`: a JMESPath expression for all of a page's entries, by which they
    are counted. By default, the list with which `select` begins."""
    more: str | None = None
    """A JMESPath expression that is false on the last page, where the reply tells."""
    max_pages: int = Field(PAGES_UNLESS_SAID, ge=1, le=MOST_PAGES)
    """The most pages to fetch. Where there are more, the result says `truncated`."""

    @model_validator(mode="after")
    def _fits_its_type(self) -> Self:
        if idle := self.model_fields_set - {"type", "more", "max_pages", *_KEYS[self.type]}:
            raise ValueError(f"`{min(idle).rstrip('_')}` does not go with `type: {self.type}`.")
        if "next" in _KEYS[self.type] and not self.next:
            raise ValueError(f"`type: {self.type}` needs `next`, which says where a reply has it.")
        return self

    @property
    def parameter_name(self) -> str | None:
        return self.parameter or (self.type if "parameter" in _KEYS[self.type] else None)

    def check(self, scope: Scope, report: Report, method: str, *, writes: bool) -> None:
        if writes:
            report.error("A write has no pages. If this only reads, say `read_only: true`.")
        elif self.in_ == "body" and method in SAFE_METHODS:
            report.at("in").error(f"{method} has no body.")
        for key in ("next", "items", "more"):
            check_expression(getattr(self, key), scope, report.at(key))


class Pager:
    """The place that one call has come to."""

    def __init__(self, paging: Paging, select: str | None, scope: Scope) -> None:
        self._paging, self._scope = paging, scope
        self._position = _FIRST.get(paging.type, 0) if paging.start is None else paging.start
        leading = _LEADING_FIELDS.match(select or "")
        self._items = paging.items or (leading[1] if leading else None)

    def first(self, request: Request) -> Request:
        return self._at(request, self._position) if self._paging.type in _FIRST else request

    def after(self, page: Page) -> Request | None:
        """None after the last page. The same request, where there is more but no way to it."""
        if (has_more := self._has_more(page)) is False:
            return None
        following = self._counted(page) if self._paging.type in _FIRST else self._pointed(page)
        return following or (page.request if has_more else None)

    def _has_more(self, page: Page) -> bool | None:
        if self._paging.more is None:
            return None
        more = search(self._paging.more, page.data, self._scope)
        if not isinstance(more, bool) and page.rows:
            raise Failure(f"`{self._paging.more}` is neither true nor false in the reply")
        return more is True

    def _counted(self, page: Page) -> Request | None:
        items = search(self._items, page.data, self._scope)
        if not isinstance(items, list) and (items is not None or page.rows):
            raise Failure("a page's entries cannot be counted, so `paging` needs `items`")
        if not items:
            return None
        self._position += 1 if self._paging.type == "page" else len(items)
        return self._at(page.request, self._position)

    def _pointed(self, page: Page) -> Request | None:
        paging = self._paging
        found = search(paging.next, page.data, self._scope) if paging.next else page.reply.next_link
        if found is None or found is False or found == "":
            return None
        if paging.type == "cursor":
            return self._at(page.request, found)
        url = on_the_same_host(page.reply.url, str(found), "the link to the next page")
        return replace(page.request, url=url)

    def _at(self, request: Request, position: Any) -> Request:
        name = str(self._paging.parameter_name)
        if self._paging.in_ == "body":
            return request.with_field(name, position)
        return request.with_parameter(name, position)
