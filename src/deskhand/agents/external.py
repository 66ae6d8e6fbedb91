"""The `external_agent` kind."""

import asyncio
from collections.abc import Iterable

from pydantic import Field

from deskhand.agents.answer import bare_answer
from deskhand.agents.conversations import Conversations
from deskhand.agents.member import Member
from deskhand.agents.tools import AGENT
from deskhand.calls.approval import confirm_in_a_try
from deskhand.core.action import Action
from deskhand.core.context import Caller, Context
from deskhand.core.errors import SourceError
from deskhand.core.problems import Report
from deskhand.core.values import Json
from deskhand.core.workspace import Workspace
from deskhand.llm.brief import brief_for
from deskhand.llm.messages import Message, ModelRequest
from deskhand.llm.model import Model
from deskhand.llm.models import Models
from deskhand.llm.sending import Sending


class ExternalAgent(Member):
    """Another service that answers messages, behind an OpenAI-compatible address. It gets no
    tools or rights, and only those rows that a workflow or an agent puts into its message. A
    message is sent once, and never again."""

    read_afresh = True

    base_url: str
    """The service's address, such as `https://helpdesk.example/v1`. May use `${env:NAME}`."""
    id: str | None = None
    """What to send as `model`; the agent's name by default."""
    api_key: str | None = None
    """Usually `${env:NAME}`."""
    timeout: float = Field(120, gt=0)
    """Seconds that it may take over one reply."""
    stream: bool = True
    """Whether its replies are streamed. Turn it off for a service that cannot."""
    memory: int = Field(10, ge=0, le=1000)
    """How many of its own earlier exchanges in the conversation it is sent again."""

    def offers(self, workspace: Workspace) -> Iterable[Action]:
        yield self.build_action(
            workspace, self._run, kind=AGENT, writes=True, open_conversation=self.open_conversation
        )

    def secrets(self) -> Iterable[str]:
        return self._model.secrets()

    def sendings(self, workspace: Workspace, action: Action) -> Iterable[Sending]:
        data = ["Your message", *["Its own earlier exchanges with you"] * bool(self.memory)]
        yield Sending("language", [self._model], data)

    def check(self, workspace: Workspace, report: Report) -> None:
        super().check(workspace, report)
        self._model.check(workspace, report)

    def check_live(self, caller: Caller, report: Report) -> None:
        super().check_live(caller, report)
        self._model.check_live(caller, report)

    @property
    def _model(self) -> Model:
        return Model(
            kind="model",
            name=self.name,
            provider="openai-compatible",
            id=self.id or self.name,
            base_url=self.base_url,
            api_key=self.api_key or "",
            timeout=self.timeout,
            stream=self.stream,
            retries=0,
        )

    async def _run(self, context: Context, given: Json) -> Json:
        await confirm_in_a_try(context, self.name, f"Tell {self.name}: {given['message']}")
        if context.resumed:
            raise SourceError(
                f"The run was interrupted while {self.name} was being asked. It may have acted, "
                "so the message was not sent again.",
                code="outcome_unknown",
            )
        conversations, said = context.services[Conversations], given["message"]
        earlier = await asyncio.to_thread(conversations.recall, context, self.name, self.memory)
        asked = Message(role="user", text=brief.message if (brief := brief_for(said)) else said)
        request = ModelRequest(messages=(*(each for pair in earlier for each in pair), asked))
        service = context.services[Models].asker(context, self._model)
        answered = Message(role="assistant", text=(await service.ask(request, spoken=True)).text)
        await asyncio.to_thread(conversations.remember, context, self.name, [asked, answered])
        return bare_answer(answered.text)
