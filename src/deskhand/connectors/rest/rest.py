"""The `rest` kind."""

from collections.abc import Iterable, Mapping
from functools import partial
from typing import Any, Literal

from pydantic import field_validator

from deskhand.connectors.http.connection import Connection
from deskhand.connectors.http.filling import filled_headers, filled_query, filled_url
from deskhand.connectors.http.paging import Paging
from deskhand.connectors.http.reading import Reading
from deskhand.connectors.http.request import (
    FORM,
    JSON,
    SAFE_METHODS,
    Request,
    is_json,
    media_type,
    pairs_of,
)
from deskhand.connectors.templating import check_template, scope_of, scope_to_check
from deskhand.core.action import Action
from deskhand.core.context import Context
from deskhand.core.declarations import expanded
from deskhand.core.definition import WithInputs
from deskhand.core.files import FILE
from deskhand.core.problems import Report
from deskhand.core.scope import ABSENT, Scope
from deskhand.core.templates import fill, lone_placeholder, placeholders
from deskhand.core.values import Json
from deskhand.core.workspace import Workspace


class Rest(Reading, Connection, WithInputs):
    """One request to a web service. Each template is escaped for its place. The service sees one
    identity for all users, so roles decide only who may call it."""

    method: Literal["GET", "HEAD", "POST", "PUT", "PATCH", "DELETE"] = "GET"
    """The HTTP method."""
    url: str
    """The address, as a template that may use `${env:NAME}`. An input can stand only after the
    host."""
    query: dict[str, Any] = {}
    """Query parameters, as templates that may use `${env:NAME}`. One is left out where its input
    is, and a list repeats it."""
    body: Any = None
    """What to send, as a template. It goes as JSON, or as a form where the header Content-Type
    says so."""
    read_only: bool | None = None
    """Whether it changes nothing, and so may be repeated. By default, true for GET and HEAD."""
    paging: Paging | None = None
    """How to get the pages after the first."""

    @field_validator("method", mode="before")
    @classmethod
    def _in_any_case(cls, raw: Any) -> Any:
        return raw.upper() if isinstance(raw, str) else raw

    @property
    def writes(self) -> bool:
        return not (self.method in SAFE_METHODS if self.read_only is None else self.read_only)

    def offers(self, workspace: Workspace) -> Iterable[Action]:
        yield self.build_action(workspace, self._run, writes=self.writes)

    def check(self, workspace: Workspace, report: Report) -> None:
        super().check(workspace, report)
        scope = scope_to_check(expanded(self.inputs, workspace))
        self.check_connection(self.url, scope, report)
        self.check_reading(scope, report)
        if self.body is not None:
            check_template(self.body, scope, report.at("body"))
            self._check_the_body(report.at("body"))
        if self.paging:
            self.paging.check(scope, report.at("paging"), self.method, writes=self.writes)
        for name in filter(placeholders, self.query):
            report.at("query", name).error("A parameter's name is fixed, and no template.")
        for name in (name for name, each in self.inputs.items() if each.base_type == FILE):
            report.at("inputs", name).error("A `rest` action cannot send a file.")

    def _check_the_body(self, report: Report) -> None:
        headers = {name.lower(): value for name, value in self.headers.items()}
        content_type = headers.get("content-type", JSON)
        if self.method in SAFE_METHODS:
            report.error(f"{self.method} takes no `body`. Use `query`, or say the `method`.")
        elif media_type(content_type) == FORM and not isinstance(self.body, Mapping):
            report.error("A form's `body` is keys with values.")
        elif media_type(content_type) != FORM and not is_json(content_type):
            report.error(f"A `body` goes as {JSON} or {FORM}, and not as {content_type}.")
        elif isinstance(self.body, str) and not lone_placeholder(self.body):
            report.error("Write the `body` as keys with values, so that each value is escaped.")

    def _named_settings(self) -> dict[str, dict[str, Any]]:
        return super()._named_settings() | {"query": self.query}

    async def _run(self, context: Context, given: Json) -> Json:
        from deskhand.connectors.http.call import Call

        scope = scope_of(context, given, context.workspace.actions[self.name].inputs)
        build = partial(self._request, scope)
        return await Call(context, self.name, scope, self, self, self.paging, build).make(given)

    def _request(self, scope: Scope) -> Request:
        url, headers = filled_url(self.url, scope), filled_headers(self.headers, scope)
        body = ABSENT if self.body is None else fill(self.body, scope)
        query = pairs_of(filled_query(self.query, scope))
        return Request(self.method, url, headers, body).with_pairs(query)
