from urllib.parse import parse_qsl

from tests.support.network import Reply
from tests.support.workspaces import failure_of, rows_of

OPTIONAL = {"required": False}
AWKWARD = 'a/b?c=d&e#f %41 "é" ${env:SERVICE}'
ESCAPED = "a%2Fb%3Fc%3Dd%26e%23f%20%2541%20%22%C3%A9%22%20%24%7Benv%3ASERVICE%7D"


def test_each_value_is_escaped_for_its_place(define, service, monkeypatch):
    monkeypatch.setenv("SERVICE", f"{service.url}/v1/")
    monkeypatch.setenv("TENANT", "a&b ${text}")
    inputs = {
        "text": {},
        "amount": {"type": "decimal"},
        "tags": {"type": "string[]", **OPTIONAL},
        "note": OPTIONAL,
    }
    desk = define(
        Put={
            "method": "put",
            "url": "${env:SERVICE}/things/${text}?fixed=1&q=${text}&n=${note}",
            "inputs": inputs,
            "query": {"t": "${tags}", "a": "${amount}", "x": "${note}", "of": "${env:TENANT}"},
            "headers": {"X-Text": "${text}", "X-Note": "${note}", "Cookie": "c=${text}"},
            "body": {"text": "<${text}>", "sum": ["${amount}"], "note": "${note}", "on": True},
        },
        Form={
            "method": "POST",
            "inputs": inputs,
            "headers": {"Content-Type": "application/x-www-form-urlencoded"},
            "body": {"text": "${text}", "about": {"by": "${user_name}"}, "t": "${tags}"},
        },
    ).open()
    given = {"text": AWKWARD, "amount": "12345678901234567890.10", "tags": ["x y", "z"]}
    assert desk.call("Put", given).output == {"value": {}}
    assert desk.call("Form", given).status == "done"
    put, form = service.seen
    assert (put.method, put.path) == ("PUT", f"/v1/things/{ESCAPED}")
    sent = {"q": AWKWARD, "t": ["x y", "z"], "a": given["amount"], "of": "a&b ${text}"}
    assert put.query == {"fixed": "1", **sent}
    assert put.headers["X-Text"].encode("latin-1").decode() == AWKWARD
    assert put.headers["Cookie"] == f"c={ESCAPED}" and "X-Note" not in put.headers
    assert b'"sum":[12345678901234567890.10]' in put.body
    assert put.json == {"text": f"<{AWKWARD}>", "sum": put.json["sum"], "on": True}
    pairs = [("text", AWKWARD), ("about[by]", "admin"), ("t", "x y"), ("t", "z")]
    assert parse_qsl(form.body.decode()) == pairs


def test_an_input_cannot_climb_the_path_or_add_a_header(define, service):
    url, inputs = "${env:SERVICE}/things/${id}/notes", {"id": OPTIONAL, "tag": OPTIONAL}
    desk = define(Get={"url": url, "inputs": inputs, "headers": {"X-Tag": "${tag}"}}).open()
    paths = ["..", ".", "../admin", "a\\..\\b", "%2e%2e", "..;", "/", " ", None, "x" * 70_000]
    tags = ["a\r\nX-Admin: 1", "a\nb", "a\u2028b"]
    for given in [*({"id": each} for each in paths), *({"id": "1", "tag": each} for each in tags)]:
        assert failure_of(desk.call("Get", given))[0] == "invalid_input", given
    assert service.seen == []
    assert desk.call("Get", {"id": "v1..2@x"}).status == "done"
    assert service.seen[0].path == "/things/v1..2%40x/notes"


def test_a_list_gives_rows_and_anything_else_a_value(define, service):
    desk = define(
        Whole={},
        Dear={"select": "items[?price > $least]", "inputs": {"least": {"type": "decimal"}}},
        Total={"select": "sum(items[].price)"},
        Names={"select": "items[].name", "limit": 1},
    ).open()
    service.answers(
        b'{"items": [{"name": "a\\u0000\\ud800", "price": 0.1}, {"name": "b", "price": 0.2},'
        b' {"price": 12345678901234567890.12, "rare": true}]}'
    )
    assert rows_of(desk.call("Dear", {"least": 0.1})) == [
        {"name": "b", "price": 0.2, "rare": None},
        {"name": None, "price": "12345678901234567890.12", "rare": True},
    ]
    assert desk.call("Total").output == {"value": "12345678901234567890.42"}
    assert desk.call("Names").output == {"rows": [{"value": "a\ufffd\ufffd"}], "truncated": True}
    text = Reply("café".encode("latin-1"), headers={"Content-Type": "text/plain; charset=latin-1"})
    service.answers(Reply(status=204), text, Reply([1], headers={"Link": "</2>; rel=next"}), text)
    assert [desk.call("Whole").output for _ in range(3)] == [
        {"value": None},
        {"value": "café"},
        {"rows": [{"value": 1}], "truncated": True},
    ]
    assert "not valid JSON" in failure_of(desk.call("Total"))[1]
    service.answers(Reply(7, headers={"Content-Type": "application/json; charset=utf8mb4"}))
    assert desk.call("Whole").output == {"value": 7}


def test_check_names_each_mistake(define):
    host = {"inputs": {"host": {}}}
    mistakes = [
        ({"url": "https://${host}/a", **host}, "could change the host"),
        ({"url": "${env:SERVICE}${host}", **host}, "could change the host"),
        ({"url": "http://127.0.0.1:${host}/", **host}, "could change the host"),
        ({"url": "file:///a"}, "must be like https://HOST/PATH"),
        ({"url": "http://me:word@127.0.0.1/"}, "Put them in `auth`"),
        ({"query": {"a": "${hots}"}, **host}, "Did you mean 'host'?"),
        ({"headers": {"${host}": "a"}, **host}, "one fixed word"),
        ({"headers": {"Host": "${host}"}, **host}, "set by Deskhand"),
        ({"body": {"a": 1}}, "GET takes no `body`"),
        ({"method": "POST", "body": '{"a": "${host}"}', **host}, "as keys with values"),
        ({"method": "POST", "body": {"a": "${env:SERVICE}"}}, "only in connection settings"),
        ({"method": "POST", "paging": {"type": "link"}}, "read_only: true"),
        ({"paging": {"type": "cursor"}}, "needs `next`"),
        ({"auth": {"type": "bearer", "token": "written-out"}}, "as ${env:NAME}"),
        ({"auth": {"type": "basic", "key": "${env:KEY}"}}, "needs `username`"),
        ({"select": "a[?b == '${host}']", **host}, "Write $host"),
        ({"select": "a[?"}, "not valid JMESPath"),
        ({"select": "lenght(a)"}, "Did you mean 'length'?"),
    ]
    found = define(**{f"A{n}": each for n, (each, _) in enumerate(mistakes)}).problems()
    for problem, (_, expected) in zip(found, mistakes, strict=True):
        assert expected in problem
