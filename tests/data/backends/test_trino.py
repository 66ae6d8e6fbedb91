"""What needs no Trino server: signing in, the company's network, and that it is only read."""

import base64

from tests.support.network import LOOPBACK, Authority, Proxy, Reply, Service, leave_the_real_network
from tests.support.workspaces import failure_of

DEFINITIONS = """
{kind: sql, name: One, source: db, query: SELECT 1}
"""
WRITE = "{kind: write, name: Add, table: deal, operation: create, values: {id: 1}}"


def connect(office, url, **settings):
    office.connect(type("Cluster", (), {"url": url}), "deal", **settings)


def test_a_password_goes_only_over_trusted_tls_and_through_the_proxy(office, tmp_path, monkeypatch):
    leave_the_real_network(monkeypatch)
    authority = Authority(tmp_path)
    with Service(lambda _: Reply(status=401), authority.server_context()) as far, Proxy() as proxy:
        address = far.url.removeprefix("https://")
        monkeypatch.setenv("HTTPS_PROXY", proxy.url)
        monkeypatch.setenv("SSL_CERT_FILE", str(authority.file))
        connect(office, f"trino://clerk:mistyped@{address}/hive/sales")
        _, message = failure_of(office.write(DEFINITIONS).open().call("One"))
        assert "refused the sign-in" in message
        assert not any(word in message for word in ("mistyped", "clerk", LOOPBACK))
        signed = far.seen[0].headers["Authorization"].removeprefix("Basic ")
        assert (base64.b64decode(signed), set(proxy.seen)) == (b"clerk:mistyped", {address})


def test_check_says_that_a_warehouse_is_only_read(office):
    with Service(lambda _: Reply(status=404)) as far:
        connect(office, f"trino://clerk@{far.url.removeprefix('http://')}/hive/sales")
        problems = office.write(WRITE).problems()
    assert any("is Trino, which Deskhand only reads" in each for each in problems), problems
