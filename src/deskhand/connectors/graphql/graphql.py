"""The `graphql` kind."""

from collections.abc import Iterable
from functools import partial
from typing import TYPE_CHECKING, Any

from pydantic import Field

from deskhand.connectors.graphql.errors import data_of
from deskhand.connectors.http.connection import Connection
from deskhand.connectors.http.filling import filled_headers, filled_url
from deskhand.connectors.http.paging import MOST_PAGES, PAGES_UNLESS_SAID, Paging
from deskhand.connectors.http.reading import Reading
from deskhand.connectors.http.reply import Reply
from deskhand.connectors.http.request import Request
from deskhand.connectors.selection.exact_json import as_text
from deskhand.connectors.selection.expression import check_expression
from deskhand.connectors.templating import check_template, scope_of, scope_to_check
from deskhand.core.action import Action
from deskhand.core.context import Context
from deskhand.core.declarations import expanded
from deskhand.core.definition import WithInputs
from deskhand.core.errors import suggestion
from deskhand.core.problems import Report
from deskhand.core.scope import Scope
from deskhand.core.settings import Settings
from deskhand.core.templates import fill
from deskhand.core.values import Json
from deskhand.core.workspace import Workspace

if TYPE_CHECKING:
    from deskhand.connectors.graphql.document import Operation


class CursorPaging(Settings):
    """How to get the further pages of a GraphQL connection."""

    connection: str
    """The path to it from `data`, such as `shop.orders`. The query must ask for its
    `pageInfo { hasNextPage endCursor }`."""
    variable: str = "after"
    """The query's variable that takes the cursor."""
    max_pages: int = Field(PAGES_UNLESS_SAID, ge=1, le=MOST_PAGES)
    """The most pages to fetch. Where there are more, the result says `truncated`."""

    def as_paging(self) -> Paging:
        info = f"{self.connection}.pageInfo"
        settings = {"type": "cursor", "in": "body", "parameter": f"variables.{self.variable}"}
        places = {"next": f"{info}.endCursor", "more": f"{info}.hasNextPage"}
        return Paging.model_validate({**settings, **places, "max_pages": self.max_pages})


class GraphQl(Reading, Connection, WithInputs):
    """One fixed GraphQL query or mutation, with bound variables. `select` looks at the reply's
    `data`."""

    url: str
    """The endpoint. May use `${env:NAME}`."""
    query: str
    """The document. A mutation is a write."""
    variables: dict[str, Any] = {}
    """Templates for the query's variables. Any other takes the input that has its name."""
    paging: CursorPaging | None = None
    """How to get the pages after the first."""

    @property
    def operation(self) -> "Operation":
        from deskhand.connectors.graphql.document import operation_in

        return operation_in(self.query)

    @property
    def trusts_the_status(self) -> bool:
        return False

    def offers(self, workspace: Workspace) -> Iterable[Action]:
        yield self.build_action(workspace, self._run, writes=self.operation.is_a_mutation)

    def check(self, workspace: Workspace, report: Report) -> None:
        super().check(workspace, report)
        scope = scope_to_check(expanded(self.inputs, workspace))
        self.check_connection(self.url, scope, report)
        self.check_reading(scope, report)
        with report.at("query").catching():
            self._check_variables(scope, report)
            if self.paging:
                self._check_paging(self.paging, scope, report.at("paging"))

    def _check_variables(self, scope: Scope, report: Report) -> None:
        declared = self.operation.variables
        for name, template in self.variables.items():
            check_template(template, scope, at := report.at("variables", name))
            if name not in declared:
                at.error(f"The query has no variable ${name}.{suggestion(name, declared)}")
        for name, variable in declared.items():
            if variable.is_required and name not in self._templates():
                hint = f"Add it to `inputs` or `variables`.{suggestion(name, self.inputs)}"
                report.at("query").error(f"Nothing gives ${name} a value. {hint}")

    def _check_paging(self, paging: CursorPaging, scope: Scope, report: Report) -> None:
        check_expression(paging.connection, scope, report.at("connection"))
        if self.operation.is_a_mutation:
            report.error("A mutation has no pages.")
        elif paging.variable not in self.operation.variables:
            report.error(f"The query needs the variable ${paging.variable}, for the cursor.")
        elif not all(each in self.query for each in ("pageInfo", "hasNextPage", "endCursor")):
            report.error("The query must ask for `pageInfo { hasNextPage endCursor }`.")
        elif self.select is None:
            report.error(f"Say which rows to gather, as in `select: {paging.connection}.nodes`.")

    def _templates(self) -> Json:
        named_alike = (name for name in self.operation.variables if name in self.inputs)
        return {name: f"${{{name}}}" for name in named_alike} | self.variables

    def _unwrapped(self, reply: Reply) -> Any:
        return data_of(reply.data())

    async def _run(self, context: Context, given: Json) -> Json:
        from deskhand.connectors.http.call import Call

        scope = scope_of(context, given, context.workspace.actions[self.name].inputs)
        paging, build = self.paging.as_paging() if self.paging else None, partial(self._ask, scope)
        return await Call(context, self.name, scope, self, self, paging, build).make(given)

    def _ask(self, scope: Scope) -> Request:
        variables = fill(self._templates(), scope)
        for name, value in variables.items():
            if self.operation.variables[name].is_text and value is not None:
                variables[name] = as_text(value)
        url, headers = filled_url(self.url, scope), filled_headers(self.headers, scope)
        return Request("POST", url, headers, {"query": self.query, "variables": variables})
