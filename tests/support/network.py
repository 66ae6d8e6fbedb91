"""A company's network, on loopback: a certificate authority, a proxy, and a web service."""

import json
import select
import socket
import ssl
import threading
from contextlib import ExitStack, suppress
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from email.message import Message
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from ipaddress import ip_address
from urllib.parse import parse_qs, urlsplit

from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec

from deskhand.core.outgoing import CERTIFICATE_VARIABLES

LOOPBACK = "127.0.0.1"
_PEM = serialization.Encoding.PEM
_PROXY_VARIABLES = ("http_proxy", "https_proxy", "all_proxy", "no_proxy")


def leave_the_real_network(monkeypatch):
    for name in (*CERTIFICATE_VARIABLES, *_PROXY_VARIABLES, *map(str.upper, _PROXY_VARIABLES)):
        monkeypatch.delenv(name, raising=False)


class Authority:
    """`file` holds the certificate that a client must trust."""

    def __init__(self, folder):
        self.file, self._server_file = folder / "authority.pem", folder / "server.pem"
        own, servers = (ec.generate_private_key(ec.SECP256R1()) for _ in range(2))
        may_sign = x509.KeyUsage(True, False, False, False, False, True, True, False, False)
        is_one = x509.BasicConstraints(ca=True, path_length=None)
        self.file.write_bytes(_certificate("Authority", own, own, is_one, may_sign))
        address = x509.SubjectAlternativeName([x509.IPAddress(ip_address(LOOPBACK))])
        key = servers.private_bytes(
            _PEM, serialization.PrivateFormat.PKCS8, serialization.NoEncryption()
        )
        self._server_file.write_bytes(key + _certificate("Server", servers, own, address))

    def server_context(self):
        context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        context.load_cert_chain(self._server_file)
        return context


def _certificate(subject, key, signer, *extensions):
    names = [x509.Name.from_rfc4514_string(f"CN={each}") for each in ("Authority", subject)]
    now, day, public = datetime.now(UTC), timedelta(days=1), key.public_key()
    builder = x509.CertificateBuilder(
        *names, public, x509.random_serial_number(), now - day, now + day
    )
    for each in (
        *extensions,
        x509.SubjectKeyIdentifier.from_public_key(public),
        x509.AuthorityKeyIdentifier.from_issuer_public_key(signer.public_key()),
    ):
        builder = builder.add_extension(each, critical=isinstance(each, x509.BasicConstraints))
    return builder.sign(signer, hashes.SHA256()).public_bytes(_PEM)


class _Server(ThreadingHTTPServer):
    def handle_error(self, request, client_address):
        """Clients hang up on purpose here."""


class _Listening(ExitStack):
    def __init__(self, handler, tls=None):
        super().__init__()
        server = self.enter_context(_Server((LOOPBACK, 0), handler))
        if tls:
            server.socket = tls.wrap_socket(server.socket, server_side=True)
        server.owner, self.seen = self, []
        self.url = f"{'https' if tls else 'http'}://{LOOPBACK}:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        self.callback(server.shutdown)


class _Quiet(BaseHTTPRequestHandler):
    disable_nagle_algorithm = True

    def log_message(self, *arguments):
        pass


class Proxy(_Listening):
    """Tunnels to loopback only. `seen` holds each HOST:PORT that was asked for."""

    def __init__(self):
        super().__init__(_Tunnel)


class _Tunnel(_Quiet):
    def do_CONNECT(self):
        self.server.owner.seen.append(self.path)
        host, _, port = self.path.rpartition(":")
        if host != LOOPBACK:
            self.send_error(403)
            return
        with socket.create_connection((host, int(port))) as far, suppress(OSError):
            self.send_response(200)
            self.end_headers()
            other = {far: self.connection, self.connection: far}
            while data := (ready := select.select(other, [], [])[0][0]).recv(65_536):
                other[ready].sendall(data)


@dataclass
class Request:
    method: str
    target: str
    headers: Message
    body: bytes

    @property
    def path(self):
        return urlsplit(self.target).path

    @property
    def query(self):
        found = parse_qs(urlsplit(self.target).query, keep_blank_values=True)
        return {name: each[0] if len(each) == 1 else each for name, each in found.items()}

    @property
    def json(self):
        return json.loads(self.body)


@dataclass
class Reply:
    """`body` is bytes, an iterator of bytes, or a value to send as JSON."""

    body: object = b""
    status: int = 200
    headers: dict | None = None


HANG_UP = object()


class Service(_Listening):
    """Answers with what `answer(request)` returns: a Reply, its body, or HANG_UP."""

    def __init__(self, answer=lambda request: {}, tls=None):
        super().__init__(_Answering, tls)
        self.answer = answer

    def answers(self, *replies):
        """One after the other, and the last from then on."""
        left = list(replies)
        self.answer = lambda request: left.pop(0) if len(left) > 1 else left[0]
        self.seen.clear()


class _Answering(_Quiet):
    def _answer(self):
        body = self.rfile.read(int(self.headers.get("content-length", 0)))
        self.server.owner.seen.append(asked := Request(self.command, self.path, self.headers, body))
        if (reply := self.server.owner.answer(asked)) is HANG_UP:
            return
        reply = reply if isinstance(reply, Reply) else Reply(reply)
        self.send_response(reply.status)
        for name, value in ({"Content-Type": "application/json"} | (reply.headers or {})).items():
            self.send_header(name, value)
        self.end_headers()
        body = reply.body
        if not hasattr(body, "__next__"):
            body = [body if isinstance(body, bytes) else json.dumps(body).encode()]
        for piece in body:
            self.wfile.write(piece)

    do_GET = do_POST = do_PUT = do_PATCH = do_DELETE = _answer
