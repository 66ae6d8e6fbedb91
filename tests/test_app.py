"""Programs are written against these names. Changing one is a breaking change."""

import inspect

import deskhand
from deskhand import Deskhand, testing


def test_the_package_exports_these_names():
    names = ["Deskhand", "DeskhandError", "File", "Handle", "Refused", "Result", "Transaction"]
    assert [getattr(deskhand, name).__name__ for name in deskhand.__all__] == names
    assert testing.__all__ == ["ScriptedModel", "Turn", "call", "fail", "say"]


def test_a_desk_has_these_methods():
    methods = {
        name: " ".join(each for each in inspect.signature(method).parameters if each != "self")
        for name, method in inspect.getmembers(Deskhand, callable)
        if not name.startswith("_")
    }
    assert methods == {
        "open": "folder model",
        "check": "folder",
        "call": "action input user texts expires on_event idempotency_key check_first",
        "start": "action input user texts expires idempotency_key",
        "ask": "message user agent conversation files texts expires on_event idempotency_key"
        " check_first background",
        "waiting": "user",
        "cancel": "run user",
        "agents": "user",
        "route": "agent messages user",
        "artifact": "id user",
        "image": "id user",
        "answer": "run choose approve text values pause user on_event idempotency_key background",
        "retry": "run user on_event background",
        "catch_up": "",
        "notifications": "user limit unread",
        "upload": "file user",
        "token": "user name expires",
        "work": "until",
        "input_schema": "action user",
        "import_file": "file source table replace user options",
        "actions": "user",
        "runs": "user limit",
        "result": "run user",
        "trace": "run user",
        "conversations": "user limit",
        "usage": "by since until user",
        "evaluate": "paths only models repeat replay on_case",
        "to_case": "run name alone user",
        "to_example": "run ask action user",
        "recover": "silent_for",
        "close": "",
    }
