"""The keys that say what to make of a reply."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from deskhand.connectors.http.failures import Failure
from deskhand.connectors.http.reply import Reply
from deskhand.connectors.selection.expression import Misfit, check_expression, search
from deskhand.connectors.selection.output import Selecting
from deskhand.core.problems import Report
from deskhand.core.scope import Scope


class Reading(Selecting):
    error: str | None = None
    """For a service that reports a refusal with status 200: a JMESPath expression for its
    message. Where it gives anything but null, false or an empty value, the call has failed."""

    @property
    def trusts_the_status(self) -> bool:
        """Whether a status of success is enough to know that a write was done."""
        return self.error is None

    def data_in(self, reply: Reply, scope: Scope) -> Any:
        """What `select` and `paging` look at."""
        data = self._unwrapped(reply)
        with fitting("error"):
            if self.error and (said := search(self.error, data, scope)):
                raise Failure("the service reported an error", said)
        return data

    def check_reading(self, scope: Scope, report: Report) -> None:
        for key in ("select", "error"):
            check_expression(getattr(self, key), scope, report.at(key))

    def _unwrapped(self, reply: Reply) -> Any:
        return reply.data(may_be_text=self.select is None and self.error is None)


@contextmanager
def fitting(key: str, *, is_done: bool = False) -> Iterator[None]:
    try:
        yield
    except Misfit as misfit:
        cause = f"its `{key}` does not fit the reply: {misfit}"
        raise Failure(cause, may_have_acted=True, is_done=is_done) from None
