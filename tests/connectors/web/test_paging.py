import threading

from tests.support.network import Reply, Service
from tests.support.workspaces import failure_of

THINGS = [{"n": n} for n in range(5)]
WHOLE = {"rows": THINGS, "truncated": False}


def in_twos(request):
    asked = request.query | (request.json["at"] if request.body else {})
    start = int(asked.get("offset", asked.get("cursor", 2 * int(asked.get("page", 1)) - 2)))
    following = start + 2 if start + 2 < len(THINGS) else None
    link = following and f"/things?offset={following}"
    body = {"items": THINGS[start : start + 2], "cursor": following, "url": link}
    headers = {"Link": f'</first>; rel="first", <{link}>; rel="next"'} if link else {}
    return Reply(body | {"more": bool(link)}, headers=headers)


def paged(kind, **keys):
    return {"select": "items", "paging": {"type": kind, **keys}}


def test_each_way_gathers_every_page_and_a_limit_says_truncated(define, service):
    in_body = paged("cursor", next="cursor", parameter="at.cursor", **{"in": "body"})
    ways = {
        "Link": (paged("link"), 3),
        "Url": (paged("next_url", next="url"), 3),
        "Cursor": (paged("cursor", next="cursor"), 3),
        "Page": (paged("page"), 4),
        "Offset": (paged("offset", more="more"), 3),
        "Search": (in_body | {"method": "POST", "read_only": True, "body": {"at": {}}}, 3),
        "Exactly": (paged("page") | {"limit": 5}, 4),
    }
    desk = define(
        **{name: keys for name, (keys, _) in ways.items()},
        Last=paged("offset") | {"select": "items[?n > `3`]"},
        FewPages=paged("link", max_pages=2),
        FewRows=paged("link") | {"limit": 2},
    ).open()
    service.answer = in_twos
    for name, (_, requests) in ways.items():
        service.seen.clear()
        assert (desk.call(name).output, len(service.seen)) == (WHOLE, requests), name
    assert desk.call("Last").output == {"rows": THINGS[4:], "truncated": False}
    assert desk.call("FewPages").output == {"rows": THINGS[:4], "truncated": True}
    assert desk.call("FewRows").output == {"rows": THINGS[:2], "truncated": True}


def test_a_link_is_found_however_it_is_written(define, service):
    desk = define(Link=paged("link")).open()
    for link in (
        '</2?at=a;b,c>; rel="next"',
        '</0>; title="; rel=next, <", </2?at=a;b,c>; title="a=b"; flag; REL=next',
    ):
        service.answers(Reply({"items": THINGS[:2]}, headers={"Link": link}), {"items": THINGS[2:]})
        assert (desk.call("Link").output, service.seen[1].target) == (WHOLE, "/2?at=a;b,c")


def test_pages_that_go_wrong(define, office, service, monkeypatch):
    elsewhere, over = office.enter_context(Service()), threading.Event()
    office.callback(over.set)
    by_url = paged("next_url", next="url") | {"retries": 0}
    timed = {f"Within{n}": by_url | {"timeout": 0.2 * 5**n} for n in range(4)}
    desk = define(Url=by_url, Page=paged("page"), **timed).open()
    first, cut = {"items": THINGS, "url": "/2"}, {"rows": THINGS, "truncated": True}
    service.answers(first)
    assert desk.call("Url").output == desk.call("Page").output == cut
    service.answers(first, Reply(status=404))
    assert desk.call("Page").output == WHOLE
    service.answers(first, Reply(status=500))
    assert failure_of(desk.call("Url"))[0] == "tool_unavailable"
    for link in (elsewhere.url, elsewhere.url.removeprefix("http:")):
        service.answers(first | {"url": link})
        assert "another host" in failure_of(desk.call("Url"))[1]
    assert elsewhere.seen == []
    service.answer = lambda request: over.wait() if request.path == "/2" else first
    # On a busy machine, the shortest time may not be enough for the first page.
    assert next(filter(None, (desk.call(name).output for name in timed))) == cut
    monkeypatch.setattr("deskhand.connectors.http.wire.MAX_REPLY_BYTES", 100)
    service.answers(first, {"items": THINGS})
    assert desk.call("Url").output == cut
