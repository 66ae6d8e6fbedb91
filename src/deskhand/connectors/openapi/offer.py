"""A chosen operation together with what the spec says of it: one action."""

from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import TYPE_CHECKING

from deskhand.connectors.http.filling import filled_headers, filled_url
from deskhand.connectors.http.request import SAFE_METHODS, Request
from deskhand.connectors.mcp.schemas import on_one_line
from deskhand.connectors.openapi.operation import Operation
from deskhand.connectors.openapi.route import IN_BRACES, Route
from deskhand.connectors.openapi.routing import Place, Routing
from deskhand.connectors.openapi.schemas import outputs_of
from deskhand.connectors.openapi.spec import Entry, Spec, listing, mapping
from deskhand.connectors.templating import scope_of
from deskhand.core.action import Action
from deskhand.core.context import Context
from deskhand.core.declarations import expanded
from deskhand.core.errors import DefinitionError
from deskhand.core.scope import Scope
from deskhand.core.types import Input
from deskhand.core.values import Json
from deskhand.core.workspace import Workspace

if TYPE_CHECKING:
    from deskhand.connectors.openapi.openapi import OpenApi


@dataclass(frozen=True)
class Offer:
    api: "OpenApi"
    operation: Operation
    spec: Spec

    @property
    def name(self) -> str:
        return f"{self.api.name}.{self.operation.name}"

    @cached_property
    def entry(self) -> Entry:
        return self.spec.entry(self.operation.operation or self.operation.name)

    @cached_property
    def route(self) -> Route:
        entry = self.entry
        try:
            return Routing(self.spec, entry, self._taken()).route()
        except DefinitionError as error:
            raise DefinitionError(f"{entry.id} cannot be offered: {error.message}.") from None

    @property
    def writes(self) -> bool:
        said = self.operation.read_only
        return not (self.entry.method in SAFE_METHODS if said is None else said)

    @property
    def server(self) -> str:
        """The spec's own address, which is never read as a template."""
        holders = (self.entry.own, self.entry.shared, self.spec.root)
        first = mapping(next((s for each in holders for s in listing(each.get("servers"))), None))
        variables = mapping(first.get("variables"))
        url = str(first.get("url", ""))
        return IN_BRACES.sub(lambda at: str(mapping(variables.get(at[1])).get("default", "#")), url)

    def inputs(self) -> dict[str, Input]:
        changes = {
            name: {key: getattr(own, key) for key in own.model_fields_set}
            for name, own in self.operation.inputs.items()
        }
        return {
            name: _changed(declared, changes.get(name, {}))
            for name, declared in self.route.inputs.items()
        }

    def action(self, workspace: Workspace) -> Action:
        operation, own, inputs = self.operation, self.entry.own, self.inputs()
        retyped = {
            name: inputs[name]
            for name, each in operation.inputs.items()
            if name in inputs and "type" in each.model_fields_set
        }
        told = own.get("summary") or own.get("description")
        return Action(
            name=self.name,
            kind=self.api.kind,
            description=operation.description or on_one_line(told) or self.entry.route,
            inputs={**inputs, **expanded(retyped, workspace)},
            outputs=outputs_of(self.spec, self.entry, operation.select),
            run=self._run,
            writes=self.writes,
            examples=operation.examples,
            approval=operation.approval or (self.api.approval if self.writes else None),
        )

    def _taken(self) -> list[Place]:
        api, paging = self.api, self.operation.paging
        headers = [*api.headers, *[api.idempotency_header] * self.writes]
        places = [(paging.in_, str(paging.parameter_name))] if paging else []
        if api.auth and api.auth.parameter:
            places.append(("query", api.auth.parameter))
        elif api.auth and api.auth.type == "key":
            headers.append(api.auth.header)
        return [*places, *(("header", name.lower()) for name in headers)]

    async def _run(self, context: Context, given: Json) -> Json:
        from deskhand.connectors.http.call import Call

        scope = scope_of(context, given, context.workspace.actions[self.name].inputs)
        operation, build = self.operation, partial(self._request, given, scope)
        call = Call(context, self.name, scope, self.api, operation, operation.paging, build)
        return await call.make(given)

    def _request(self, given: Json, scope: Scope) -> Request:
        base = filled_url(self.api.url, scope) if self.api.url else self.server
        own = filled_headers(self.api.headers, scope)
        request = self.route.request(base, own.pop("cookie", ""), given, scope.get("now").tzinfo)
        return replace(request, headers={**request.headers, **own})


def _changed(declared: Input, changes: Json) -> Input:
    """A foreign input has no default of its own, so one that gets a default is a plain one."""
    if changes.get("default") is None:
        return declared.model_copy(update=changes)
    return Input.model_construct(
        **{key: getattr(declared, key) for key in Input.model_fields} | changes
    )
