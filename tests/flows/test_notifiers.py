import base64
import hmac
import json
import os
import socket
import threading
from email import message_from_bytes, policy
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest
from aiosmtpd.controller import Controller
from aiosmtpd.smtp import AuthResult

from deskhand.flows.notifiers import outbox
from tests.runs.processes import wait_until

SERVER = "{kind: server, name: desk, url: 'https://desk.example'}\n---\n"
STEPS = "- {id: said, notify: '${text}', users: [cleo, mona], roles: manager}"


@pytest.fixture
def mailbox(monkeypatch):
    """It botches every farewell. For the sender bounce it knows no cleo, and is busy at first."""
    letters, asked = [], []

    class Keeper:
        async def handle_RCPT(self, server, session, envelope, address, options):
            asked.append(address)
            if address.startswith("cleo") and "bounce" in envelope.mail_from:
                return "550 No such user"
            if asked.count(address) == 1 and "bounce" in envelope.mail_from:
                return "451 Later"
            envelope.rcpt_tos.append(address)
            return "250 OK"

        async def handle_QUIT(self, *_):
            return "421 Closing"

        async def handle_DATA(self, server, session, envelope):
            assert envelope.content.isascii() or "BODY=8BITMIME" in envelope.mail_options
            letter = message_from_bytes(envelope.content, policy=policy.default)
            letters.append((envelope.rcpt_tos, letter))
            return "250 OK"

    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    server = Controller(
        Keeper(),
        hostname="127.0.0.1",
        port=port,
        auth_require_tls=False,
        authenticator=lambda *given: AuthResult(
            success=given[-1].password.decode() in ("p@ss/word", "pässword")
        ),
    )
    server.start()
    monkeypatch.setenv("MAIL", f"smtp://desk:p%40ss%2Fword@127.0.0.1:{port}")
    yield letters
    server.stop()


@pytest.fixture
def hook(monkeypatch):
    """It fails the first request, and any whose text is a status."""
    posts = []

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            posts.append((self.headers, self.rfile.read(int(self.headers["content-length"]))))
            if (text := json.loads(posts[-1][1])["text"]).isdigit():
                self.send_response(int(text))
                self.send_header("Retry-After", "3600" if text == "429" else "")
            else:
                self.send_response(500 if len(posts) == 1 else 204)
            self.end_headers()

        def log_message(self, *_):
            pass

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        monkeypatch.setenv("HOOK", f"http://127.0.0.1:{server.server_port}/private-path")
        yield posts
        server.shutdown()


def test_each_person_with_an_address_gets_one_email(either_depot, mailbox):
    notifier = "{kind: notifier, name: Mail, smtp: '${env:MAIL}', sender: desk@depot.example}"
    either_depot.flow(STEPS, "{text: {}}").office.write(SERVER + notifier)
    text = "Größe\nBcc: eve@elsewhere.example"
    with either_depot.open() as desk:
        run = desk.call("Flow", {"text": text}).run
        desk.catch_up()
        desk.catch_up()
    assert sorted(to for to, _ in mailbox) == [["cleo@depot.example"], ["mona@depot.example"]]
    letter = mailbox[0][1]
    assert letter["Subject"] == "Größe Bcc: eve@elsewhere.example"
    assert letter.get_content().split() == [*text.split(), f"https://desk.example/runs/{run}"]


def test_a_webhook_is_signed_and_tried_again(depot, hook, monkeypatch, caplog):
    monkeypatch.setattr(outbox, "_FIRST_DELAY_SECONDS", 0.1)
    notifier = "{kind: notifier, name: Chat, webhook: '${env:HOOK}', secret: k3y, types: message}"
    depot.flow(STEPS, "{text: {}}").office.write(SERVER + notifier)
    with depot.open() as desk:
        desk.start("Flow", {"text": "Hello"})
        wait_until(lambda: desk.catch_up() or len(hook) > 1)
    [(first, _), (headers, body)] = hook
    assert first["webhook-id"] == headers["webhook-id"]
    signed = f"{headers['webhook-id']}.{headers['webhook-timestamp']}.".encode() + body
    expected = base64.b64encode(hmac.digest(b"k3y", signed, "sha256")).decode()
    assert headers["webhook-signature"] == f"v1,{expected}"
    sent = json.loads(body)
    assert (sent["text"], sent["users"], sent["roles"]) == ("Hello", ["cleo", "mona"], ["manager"])
    assert "try 1 of 10: It answered 500." in caplog.text
    assert "private-path" not in caplog.text


def test_a_receiver_says_whether_and_when_to_try_again(depot, mailbox, hook, monkeypatch, caplog):
    monkeypatch.setattr(outbox, "_FIRST_DELAY_SECONDS", 0)
    monkeypatch.setenv("MAIL", os.environ["MAIL"].replace("p%40ss%2Fword", "p%C3%A4ssword"))
    mail = "{kind: notifier, name: Mail, smtp: '${env:MAIL}', sender: bounce@depot.example}"
    chat = "{kind: notifier, name: Chat, webhook: '${env:HOOK}'}"
    depot.flow(STEPS, "{text: {}}").office.write(f"{SERVER}{mail}\n---\n{chat}")
    with depot.open() as desk:
        for status in ("410", "429"):
            desk.call("Flow", {"text": status})
        wait_until(lambda: desk.catch_up() or (len(mailbox) > 1 and len(hook) > 1))
    assert [to for to, _ in mailbox] == [["mona@depot.example"]] * 2
    assert sorted(json.loads(body)["text"] for _, body in hook) == ["410", "429"]
    assert (caplog.text.count("No such user"), caplog.text.count("and gives up")) == (2, 3)


def test_check_names_what_a_notifier_lacks(office):
    office.write(
        SERVER
        + "\n---\n".join(
            [
                "{kind: notifier, name: A}",
                "{kind: notifier, name: B, smtp: 'smtp://mail.example'}",
                "{kind: notifier, name: C, webhook: 'mail.example'}",
                "{kind: notifier, name: D, webhook: '${env:NOT_SET_ANYWHERE}'}",
            ]
        )
    )
    causes = ["either `smtp` or `webhook`", "needs a `sender`", "http:// or", "is not set"]
    for problem, cause in zip(office.problems(), causes, strict=True):
        assert cause in problem
