"""The tries at one request for images."""

from types import ModuleType

from deskhand.core.errors import ModelError
from deskhand.llm.hosted import failures
from deskhand.llm.hosted.attempt import http_client_of
from deskhand.llm.hosted.dialect import Dialect
from deskhand.llm.hosted.retries import with_retries
from deskhand.llm.images.request import ImageReply, ImageRequest


class Attempts:
    """A request that the provider may have worked on is not sent again: an image is dear."""

    def __init__(self, dialect: Dialect, format: ModuleType, request: ImageRequest) -> None:
        self._dialect, self._format, self._request = dialect, format, request
        self.may_be_billed = False
        self.may_work_later = True

    async def run(self) -> ImageReply:
        return await with_retries(self._dialect.endpoint, self._once)

    async def _once(self) -> ImageReply:
        try:
            return await self._asked()
        except ModelError as error:
            self.may_work_later = isinstance(error, failures.Transient)
            if self.may_be_billed and self.may_work_later:
                raise ModelError(
                    f"The connection to the model {self._dialect.endpoint.name} broke, and the "
                    "request may have been charged for. Try again.",
                    code="reply_cut_off",
                ) from None
            raise

    async def _asked(self) -> ImageReply:
        http = http_client_of(self._dialect, chat=False)
        try:
            async with http:
                reply: ImageReply = await self._format.ask(self._dialect, http, self._request)
        except Exception as error:
            raise failures.explain(error, http) from None
        finally:
            self.may_be_billed = http.may_be_billed
        return reply
