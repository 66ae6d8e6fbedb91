"""The limits on a request to the server."""

import hmac

from benchmarks.limits.bench import ECHO, TALKER, Bench, Work
from benchmarks.limits.trials import trial
from deskhand.testing import say

_JSON = {"content-type": "application/json"}
_ECHO = "/api/actions/Echo"
_SECRET = "0123456789abcdef0123456789abcdef"


def _talking(bench: Bench) -> Bench:
    bench.model.begin(say("Fine."))
    return bench.define(ECHO, TALKER)


@trial("Bytes in a request's body")
def a_large_body(bench: Bench, size: int) -> Work:
    body = b'{"input": {"text": "tea"}}'.ljust(size)
    return bench.define(ECHO).sending("POST", _ECHO, content=body, headers=_JSON)


@trial("Bytes in a request's body")
def one_of_no_stated_length(bench: Bench, size: int) -> Work:
    pieces = iter(
        [b'{"input": {"text": "tea"}}'.ljust(1_000), *[b" " * 1_000] * (size // 1_000 - 1)]
    )
    return bench.define(ECHO).sending("POST", _ECHO, content=pieces, headers=_JSON)


@trial("Levels in YAML or JSON", 10_000)
def a_nested_body(bench: Bench, size: int) -> Work:
    body = '{"input": {"object": ' + '{"a": ' * (size - 2) + "1" + "}" * size
    return bench.define(ECHO).sending("POST", _ECHO, content=body, headers=_JSON)


@trial("Bytes in the body of a request to sign in", 1_000)
def a_large_sign_in(bench: Bench, size: int) -> Work:
    body = b'{"user": "nobody", "password": "none"}'.ljust(size)
    bench.define(ECHO)
    return bench.sending("POST", "/auth/session", expecting=401, content=body, headers=_JSON)


@trial("Bytes in a webhook's body", 100)
def a_large_delivery(bench: Bench, size: int) -> Work:
    hook = {"kind": "trigger", "name": "Hook", "run": "Echo", "as": "admin"}
    bench.define(ECHO, hook | {"webhook": f"${{env:DESKHAND_TEST_HOOK:-{_SECRET}}}"})
    body = b'{"text": "tea"}'.ljust(size)
    signed = {"x-signature": f"sha256={hmac.digest(_SECRET.encode(), body, 'sha256').hex()}"}
    return bench.sending("POST", "/hooks/Hook", content=body, headers=_JSON | signed)


@trial("Entries in a page", 10**9)
def a_long_page(bench: Bench, size: int) -> Work:
    return bench.define(ECHO).sending("GET", f"/api/runs?limit={size}")


@trial("Characters in an idempotency key", 100)
def a_long_key(bench: Bench, size: int) -> Work:
    body, key = {"input": {"text": "tea"}}, {"idempotency-key": "k" * size}
    return bench.define(ECHO).sending("POST", _ECHO, json=body, headers=key)


@trial("Characters in an upload's name")
def a_long_file_name(bench: Bench, size: int) -> Work:
    return bench.define(ECHO).sending("POST", "/api/uploads", files={"file": ("n" * size, b"tea")})


@trial("Messages in a chat's history")
def a_long_history(bench: Bench, size: int) -> Work:
    said = [{"role": role, "content": "Tea"} for role in ("assistant", "user")] * (size // 2)
    body = {"model": "Talker", "messages": said}
    return _talking(bench).sending("POST", "/v1/chat/completions", json=body)


@trial("Characters in a conversation's name", 10_000)
def a_long_name(bench: Bench, size: int) -> Work:
    conversation = _talking(bench).desk.ask("Hello", agent="Talker").conversation
    return bench.sending("PATCH", f"/api/conversations/{conversation}", json={"name": "n" * size})


@trial("Characters in the comment with a thumb", 1_000)
def a_long_comment(bench: Bench, size: int) -> Work:
    run = _talking(bench).desk.ask("Hello", agent="Talker").run
    body = {"thumb": "up", "comment": "c" * size}
    return bench.sending("PUT", f"/api/runs/{run}/feedback", json=body)


@trial("Rows in a page of a browsed table", 1_000)
def many_rows(bench: Bench, size: int) -> Work:
    body = {"table": "things", "limit": size}
    return bench.things(6_000).sending("POST", "/api/tables/rows", json=body)


@trial("Characters in a browsed table's search", 10_000)
def many_words(bench: Bench, size: int) -> Work:
    body = {"table": "things", "search": " ".join(map(str, range(size // 2)))[:size]}
    return bench.things(1).sending("POST", "/api/tables/rows", json=body)


@trial("Unsaved files in a try", 100)
def many_unsaved_files(bench: Bench, size: int) -> Work:
    files = {f"n{n}.yaml": f"{{kind: text, name: N{n}, text: Any}}" for n in range(size)}
    body = {"kind": "json", "name": "Echo", "files": files}
    return bench.define(ECHO).sending("POST", "/api/tries/offer", json=body)


@trial("Characters in a token's name", 10_000)
def a_long_token_name(bench: Bench, size: int) -> Work:
    return bench.define(ECHO).sending("POST", "/api/tokens", json={"name": "n" * size})
