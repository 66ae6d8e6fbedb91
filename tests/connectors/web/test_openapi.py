import json
from pathlib import Path

from deskhand import Deskhand
from tests.support.workspaces import failure_of, rows_of

SPEC = Path(__file__).with_name("depot.openapi.yaml").read_text()
LIST, OBJECT = ["a b", "c"], {"r": 1, "g": "x&y"}
STYLES = [
    ("path", "simple", False, OBJECT, "/r,1,g,x%26y"),
    ("path", "simple", True, OBJECT, "/r=1,g=x%26y"),
    ("path", "label", False, LIST, "/.a%20b,c"),
    ("path", "label", True, LIST, "/.a%20b.c"),
    ("path", "matrix", False, LIST, "/;v=a%20b,c"),
    ("path", "matrix", True, LIST, "/;v=a%20b;v=c"),
    ("query", "form", True, LIST, "?v=a%20b&v=c"),
    ("query", "form", False, LIST, "?v=a%20b,c"),
    ("query", "form", True, OBJECT, "?r=1&g=x%26y"),
    ("query", "spaceDelimited", False, ["a", "c"], "?v=a%20c"),
    ("query", "pipeDelimited", False, LIST, "?v=a%20b%7Cc"),
    ("query", "deepObject", True, OBJECT, "?v%5Br%5D=1&v%5Bg%5D=x%26y"),
    ("header", "simple", False, LIST, "a b,c"),
    ("header", "simple", False, " a ", "a"),
    ("cookie", "form", False, "a;b", "v=a%3Bb"),
    ("cookie", "form", True, OBJECT, "r=1; g=x%26y"),
]


def depot(*operations, **keys):
    return {"kind": "openapi", "file": "depot.openapi.yaml", "operations": operations, **keys}


def test_chosen_operations_are_typed_actions(define, office, service):
    spec = SPEC.replace("PORT", service.url.rpartition(":")[2])
    office.write(spec, "specs/depot.yaml").write(SPEC, "unused.yml")
    own = {"userId": {"from": "user.name"}, "status": {"default": "open"}}
    listing = {"name": "listParcels", "select": "items", "paging": {"type": "page"}, "inputs": own}
    dropping = {"name": "drop", "operation": "DELETE /parcels/{id}", "approval": {"when": False}}
    chosen = depot(listing, "addParcel", dropping, approval="required", file="specs/depot.yaml")
    desk = define(Depot=chosen).open()
    assert Deskhand.check(office.folder) == []
    actions = {each["name"]: each for each in desk.actions() if each["kind"] == "openapi"}
    assert {name: list(each["input"]["properties"]) for name, each in actions.items()} == {
        "Depot.listParcels": ["status", "since", "filter"],
        "Depot.addParcel": ["kilos", "body_kilos", "note", "tag", "inside"],
        "Depot.drop": ["id"],
    }
    service.answers({"items": [{"id": 1}]}, {"items": []})
    assert rows_of(desk.call("Depot.listParcels", {"since": "2026-01-02T03:04"})) == [{"id": 1}]
    sent = {"user_id": "admin", "status": "open", "since": "2026-01-02T03:04:00+00:00", "page": "1"}
    assert (service.seen[0].path, service.seen[0].query) == ("/v2/parcels", sent)
    service.answers({})
    for name, given in [
        ("listParcels", {"status": "lost"}),
        ("listParcels", {"filter": {"user_id": "another"}}),
        ("addParcel", {"body_kilos": -1}),
        ("drop", {"id": ".."}),
    ]:
        assert failure_of(desk.call(f"Depot.{name}", given))[0] == "invalid_input"
    given = {"body_kilos": "2.50", "note": None, "tag": None, "inside": [{"kilos": 1}]}
    waiting = desk.call("Depot.addParcel", given)
    office.write(spec.replace("/v2", "/v3"), "specs/depot.yaml")
    assert desk.answer(waiting.run, approve=True).status == "done"
    assert desk.call("Depot.drop", {"id": "a/b"}).status == "done"
    added, dropped = service.seen
    assert (added.target, dropped.target) == ("/v2/parcels", "/v3/parcels/a%2Fb")
    assert added.body == b'{"kilos":2.50,"note":null,"inside":[{"kilos":1}]}'
    assert added.headers["Idempotency-Key"]


def test_each_style_of_a_parameter(define, office, service):
    paths = {}
    for n, (place, style, explode, _, _) in enumerate(STYLES):
        parameter = {"name": "v", "in": place, "style": style, "explode": explode, "schema": {}}
        operation = {"operationId": f"s{n}", "parameters": [parameter]}
        paths[f"/{n}/{{v}}" if place == "path" else f"/{n}"] = {"get": operation}
    form = {
        "schema": {"properties": {"v": {"type": ["array", "null"]}}},
        "encoding": {"v": {"explode": False}},
    }
    content = {"application/x-www-form-urlencoded": form}
    paths["/form"] = {"post": {"operationId": "form", "requestBody": {"content": content}}}
    office.write(json.dumps({"openapi": "3.1.0", "paths": paths}), "s.openapi.json")
    names = [*(f"s{n}" for n in range(len(STYLES))), "form"]
    desk = define(
        S=depot(*names, file="s.openapi.json", url="${env:SERVICE}"),
        Fixed=depot(
            *names, file="s.openapi.json", url="${env:SERVICE}?r=0", headers={"Cookie": "a=0; g=0"}
        ),
    ).open()
    for n, (place, style, _, value, expected) in enumerate(STYLES):
        assert desk.call(f"S.s{n}", {"v": value}).status == "done"
        seen = service.seen[-1]
        in_headers = {"header": seen.headers["v"], "cookie": seen.headers["cookie"]}
        assert in_headers.get(place, seen.target.removeprefix(f"/{n}")) == expected
        if value is OBJECT and style == "form":
            assert "set elsewhere" in failure_of(desk.call(f"Fixed.s{n}", {"v": value}))[1]
    desk.call(f"Fixed.s{len(STYLES) - 1}", {"v": {"b": 1}})
    last = service.seen[-1]
    assert (last.query, last.headers["cookie"]) == ({"r": "0"}, "a=0; g=0; b=1")
    desk.call("S.form", {"v": LIST})
    assert service.seen[-1].body == b"v=a%20b%2Cc"


def test_check_names_what_cannot_be_expressed(define, office):
    office.write(SPEC, "depot.openapi.yaml").write('{"swagger": "2.0"}', "old.openapi.json")
    office.write("a: [", "broken.openapi.yml")
    wrong_input = {"name": "addParcel", "inputs": {"noet": {}}}
    found = define(Depot=depot("uploadLabel", "mend", "listParcel", wrong_input)).problems()
    expected = [
        "broken.openapi.yml cannot be read, at line 1",
        "uploadLabel cannot be offered: its body is multipart/form-data",
        "mend cannot be offered: it refers to other.yaml#/Patch, which is outside the file",
        "Did you mean 'listParcels'?",
        "Did you mean 'note'?",
        "must be OpenAPI 3.0 or 3.1, and is Swagger 2.0",
    ]
    assert all(want in got for got, want in zip(found, expected, strict=True)), found
