"""For the tests of a workspace: `Deskhand.open(folder, model=ScriptedModel(...))`."""

from deskhand.llm.scripted import ScriptedModel, Turn, call, fail, say

__all__ = ["ScriptedModel", "Turn", "call", "fail", "say"]
