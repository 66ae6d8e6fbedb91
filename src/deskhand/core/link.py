"""What an action's `link` says: the form or address to which its result leads."""

import re
from collections.abc import Collection
from typing import TYPE_CHECKING, Annotated, Any
from urllib.parse import quote

from pydantic import BeforeValidator, Field

from deskhand.core.errors import suggestion
from deskhand.core.problems import Report
from deskhand.core.scope import ABSENT, CLOCK_NAMES, Scope, is_attribute
from deskhand.core.settings import Settings
from deskhand.core.templates import placeholders, written_in

if TYPE_CHECKING:
    from deskhand.core.workspace import Workspace

ROW = "row."

_FIXED_PLACE = re.compile(r"https?://[^\s/\\?#$@]+([/?#]|$)|/[^\s/\\$]")


class Link(Settings):
    """Where the console leads from an action's rows. An address alone is short for `{url: …}`.
    Its templates see the inputs, and with `${row.FIELD}` each row gets a link of its own."""

    url: str | None = None
    """An http or https address, or a path on this server. What is filled in is escaped."""
    form: str | None = None
    """Or a form, or an action to show as one."""
    with_: dict[str, str] = Field({}, alias="with")
    """The values with which that form opens."""
    label: str | None = None
    """The words on the link."""

    @property
    def row_fields(self) -> list[str]:
        named = placeholders([self.url, self.with_])
        return [path.removeprefix(ROW) for path in named if path.startswith(ROW)]

    def address(self, scope: Scope) -> str | None:
        """`${row.FIELD}` stays in it, for whoever shows the rows. None where a value is missing."""
        if self.form is None:
            return _filled(self.url or "", scope)
        values = {name: _filled(_escaped(each), scope) for name, each in self.with_.items()}
        query = "&".join(f"{_quoted(n)}={v}" for n, v in values.items() if v is not None)
        return f"/forms/{_quoted(self.form)}?{query}".removesuffix("?")

    def check(self, inputs: Collection[str] | None, workspace: "Workspace", report: Report) -> None:
        """`inputs` is None where only a live system knows them."""
        if (self.url is None) == (self.form is None) or (self.with_ and self.url):
            report.error("Give a `url`, or a `form` and perhaps `with`.")
        elif self.form is not None:
            self._check_form(self.form, workspace, report)
        elif not _FIXED_PLACE.match(self.url or ""):
            report.error("The address must begin with https://HOST, http://HOST or /PATH, in full.")
        known = [*(inputs or ()), *CLOCK_NAMES]
        for path in placeholders([self.url, self.with_]):
            is_known = inputs is None or path.partition(".")[0] in known or is_attribute(path)
            if path.startswith("env:") or not (is_known or path.startswith(ROW)):
                nearest = suggestion(path, known) or f" A field of a row is ${{{ROW}FIELD}}."
                report.error(f"A link cannot use '{path}'.{nearest}")

    def _check_form(self, form: str, workspace: "Workspace", report: Report) -> None:
        if form in workspace.names("form") or not workspace.expect_action(form, report.at("form")):
            return
        if (action := workspace.actions.get(form)) is None:
            report.at("form").error(f"{form} is not one action. Name the one that is meant.")
            return
        known = [name for name, each in action.inputs.items() if not each.from_]
        for name in () if action.describe else self.with_.keys() - known:
            report.at("with", name).error(f"{form} has no input '{name}'.{suggestion(name, known)}")


def _quoted(text: str) -> str:
    return quote(text, safe="", errors="replace")


def _escaped(template: str) -> str:
    """Its own words, around the placeholders."""
    parts = re.split(r"(\$\{[^{}]*\})", template)
    return "".join(part if at % 2 else _quoted(part) for at, part in enumerate(parts))


def _filled(template: str, scope: Scope) -> str | None:
    values = {p: scope.get(p) for p in placeholders(template) if not p.startswith(ROW)}
    if any(value is ABSENT or value is None for value in values.values()):
        return None
    texts = {path: _quoted(written_in("${it}", {"it": value})) for path, value in values.items()}
    return written_in(template, texts)


def _address_alone(raw: Any) -> Any:
    return {"url": raw} if isinstance(raw, str) else raw


LinkSetting = Annotated[
    Link | None, BeforeValidator(_address_alone, json_schema_input_type=str | Link | None)
]
