import pytest

from deskhand.accounts.issuers import fetch_object
from deskhand.core.errors import DefinitionError
from deskhand.core.outgoing import certificates
from deskhand.llm.embedded.download import download
from deskhand.server.operation.exporting import Exporting
from tests.support.network import LOOPBACK, Authority, Proxy, Reply, Service, leave_the_real_network
from tests.support.workspaces import failure_of


@pytest.fixture
def company(office, tmp_path, monkeypatch):
    """A service whose certificate is the company's own, behind the company's proxy."""
    leave_the_real_network(monkeypatch)
    authority, proxy = Authority(tmp_path), office.enter_context(Proxy())
    service = office.enter_context(Service(tls=authority.server_context()))
    monkeypatch.setenv("HTTPS_PROXY", proxy.url)
    monkeypatch.setenv("SERVICE", service.url)
    return authority, proxy, service


def test_a_call_takes_the_proxy_and_trusts_the_named_certificates(company, office, monkeypatch):
    authority, proxy, service = company
    desk = office.write("{kind: rest, name: Pay, method: POST, url: '${env:SERVICE}/pay'}").open()
    assert "was not done: the service's certificate" in failure_of(desk.call("Pay"))[1]
    for variable in ("CURL_CA_BUNDLE", "SSL_CERT_FILE"):
        monkeypatch.setenv(variable, str(office.folder / "missing.pem"))
        assert f"{variable} names" in failure_of(desk.call("Pay"))[1]
        monkeypatch.setenv(variable, str(authority.file))
        assert desk.call("Pay").status == "done"
    assert proxy.seen == [service.url.removeprefix("https://")] * 3
    monkeypatch.setenv("NO_PROXY", LOOPBACK)
    assert desk.call("Pay").status == "done"
    assert (len(proxy.seen), len(service.seen)) == (3, 3)


def test_an_unusable_proxy_is_named_without_its_password(tmp_path, monkeypatch):
    leave_the_real_network(monkeypatch)
    monkeypatch.setenv("REQUESTS_CA_BUNDLE", str(tmp_path))
    assert certificates().check_hostname
    for proxy in (f"http://me:hunter#2@{LOOPBACK}:1", f"ftp://me:hunter@{LOOPBACK}:1"):
        monkeypatch.setenv("HTTPS_PROXY", proxy)
        with pytest.raises(DefinitionError, match="HTTPS_PROXY") as refusal:
            certificates()
        assert "hunter" not in refusal.value.message


def test_the_other_clients_do_the_same(company, office, tmp_path, monkeypatch):
    authority, proxy, service = company
    monkeypatch.setenv("REQUESTS_CA_BUNDLE", str(authority.file))
    monkeypatch.setenv("HF_ENDPOINT", service.url)
    monkeypatch.setenv("OTEL_EXPORTER_OTLP_ENDPOINT", service.url)
    download("some/model", "weights", tmp_path / "weights")
    fetch_object(f"{service.url}/keys")
    exporting = Exporting()
    exporting.tracer.start_span("work").end()
    exporting.close()
    office.write("{kind: mcp_toolset, name: Ext, url: '${env:SERVICE}/mcp', tools: [a]}")
    service.answer = lambda request: Reply(status=401)
    assert "401" in office.problems()[0]
    paths = [each.path for each in service.seen]
    assert paths[:4] == ["/some/model/resolve/main/weights", "/keys", "/v1/traces", "/mcp"]
    assert len(proxy.seen) == len(paths)
