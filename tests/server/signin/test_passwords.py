import logging
import threading
from concurrent.futures import ThreadPoolExecutor, as_completed
from itertools import islice

import argon2
import pytest

from deskhand.accounts import hashing
from deskhand.accounts.tables import credentials, passwords
from deskhand.runs.state import timestamp
from deskhand.server.signin import attempts
from deskhand.server.signin.welcome import first_link
from tests.server.signin.company import PASSWORD, alert_of, sign_in, who
from tests.support.serving import refusal_of

NEW = "another long password"


def use(browser, link, password=PASSWORD):
    return browser.post("/auth/password", json={"link": link, "password": password})


def test_admin_has_a_link_until_there_is_a_password(company, caplog):
    caplog.set_level(logging.INFO, "deskhand")
    browser, earlier = company.browser(), first_link(company.site)
    page, _, secret = first_link(company.site).partition("#")
    assert sign_in(browser, "admin", "").status_code == 401
    assert use(browser, earlier.partition("#")[2]).status_code == 401
    assert browser.get(page).status_code == 200
    assert (use(browser, secret).json()["user"], who(browser)) == ("admin", "admin")
    assert first_link(company.site) is None
    assert company.stored(passwords)[0].hash.startswith("$argon2id$")
    assert "Set the password of admin" in caplog.text
    assert [
        each for each in (secret, PASSWORD, *browser.cookies.values()) if each in caplog.text
    ] == []


def test_a_link_works_once_even_for_many_at_once(company):
    link, browsers = company.link("ann"), [company.browser() for _ in range(6)]
    assert refusal_of(use(browsers[0], link, "short")) == (422, "invalid_input")
    with ThreadPoolExecutor(6) as pool:
        statuses = pool.map(lambda browser: use(browser, link).status_code, browsers)
    assert sorted(statuses) == [200, *[401] * 5]


def test_a_link_expires_and_ends_with_the_token_that_made_it(company):
    assert use(company.browser(), company.link("ann", expires="0.000001s")).status_code == 401
    link, admin = company.link("ann"), company.as_user("admin")
    admin.delete(f"/api/tokens/{admin.get('/api/tokens').json()['items'][1]['id']}")
    assert use(company.browser(), link).status_code == 401


def test_only_admin_makes_links(company):
    ask = {"url": "/api/password-links", "json": {"user": "ann"}}
    assert refusal_of(company.as_user("ann").post(**ask)) == (403, "forbidden")
    ask["json"]["user"] = "nobody"
    assert refusal_of(company.as_user("admin").post(**ask)) == (404, "unknown_user")


def test_a_browser_left_open_makes_no_link(company):
    admin, ask = company.with_password("admin"), {"user": "admin"}
    company.change(credentials.update().values(made_at=timestamp(-16 * 60)))
    assert refusal_of(admin.post("/api/password-links", json=ask)) == (403, "sign_in_again")
    sign_in(admin, "admin")
    assert admin.post("/api/password-links", json=ask).status_code == 201


def test_a_whole_link_and_a_name_with_a_stray_space_are_understood(company):
    browser = company.browser()
    assert use(browser, f"{first_link(company.site)}\n").status_code == 200
    assert sign_in(browser, "admin ").json()["user"] == "admin"


def test_an_unknown_user_gets_the_same_reply_after_the_same_work(company, monkeypatch):
    company.with_password("ann")
    hashed, plain = [], hashing._bytes
    monkeypatch.setattr(hashing, "_bytes", lambda text: hashed.append(text) or plain(text))
    replies = [sign_in(company.browser(), user, "wrong") for user in ("ann", "bob", "nobody")]
    assert len({(reply.status_code, reply.text) for reply in replies}) == 1
    assert (refusal_of(replies[0]), len(hashed)) == ((401, "unauthenticated"), 3)


def test_an_accent_may_be_composed_either_way(company):
    use(company.browser(), company.link("ann"), "un caf\u00e9 au lait")
    assert sign_in(company.browser(), "ann", "un cafe\u0301 au lait").status_code == 200


def test_a_session_ends_at_sign_out_at_the_next_sign_in_and_with_time(company):
    browser = company.with_password("ann")
    for end in (
        lambda: browser.delete("/auth/session"),
        lambda: browser.post("/auth/sign-out"),
        lambda: sign_in(browser, "ann"),
        lambda: company.change(credentials.update().values(expires_at=timestamp(-1))),
    ):
        sign_in(browser, "ann")
        copy = company.client(cookie=f"deskhand_session={browser.cookies['deskhand_session']}")
        assert who(copy) == "ann"
        end()
        assert who(copy) == 401


def test_a_new_password_ends_other_sessions_and_links(company):
    here, there, program = company.with_password("ann"), company.browser(), company.as_user("ann")
    sign_in(there, "ann")
    link, change = company.link("ann"), {"current": "wrong", "new": NEW}
    assert refusal_of(here.put("/api/me/password", json=change)) == (403, "forbidden")
    assert here.put("/api/me/password", json=change | {"current": PASSWORD}).status_code == 204
    assert [who(here), who(there), who(program)] == ["ann", 401, "ann"]
    assert use(there, link).status_code == sign_in(there, "ann").status_code == 401
    assert sign_in(there, "ann", NEW).status_code == 200
    company.with_password("ann")
    assert who(here) == who(there) == 401


def test_a_sign_in_that_a_new_password_overtakes_fails(company, monkeypatch):
    company.with_password("ann")
    link, plain = company.link("ann"), hashing._bytes

    def overtaken(text):
        if text == PASSWORD:
            use(company.browser(), link, NEW)
        return plain(text)

    monkeypatch.setattr(hashing, "_bytes", overtaken)
    assert sign_in(company.browser(), "ann").status_code == 401


def test_nothing_works_for_a_user_who_was_removed(company):
    session, program, link = (
        company.with_password("bob"),
        company.as_user("bob"),
        company.link("bob"),
    )
    company.define(users=["ann"])
    assert who(session) == who(program) == 401
    assert sign_in(session, "bob").status_code == use(session, link).status_code == 401


def test_the_cookie_is_kept_from_scripts_and_from_plain_http(company):
    company.with_password("ann")
    plain = sign_in(company.client(), "ann").headers["set-cookie"]
    assert plain.partition("; ")[2] == "HttpOnly; Max-Age=43200; Path=/; SameSite=lax"
    company.define({"kind": "server", "name": "desk", "url": "https://desk.example"})
    secure = sign_in(company.client(), "ann").headers["set-cookie"]
    assert secure.startswith("__Host-deskhand_session=") and secure.endswith("; Secure")
    assert who(company.client(cookie=secure.partition(";")[0])) == "ann"
    assert who(company.client(cookie=plain.partition(";")[0])) == 401


@pytest.mark.parametrize(
    "headers",
    [
        {"origin": "https://other.example"},
        {"origin": "null"},
        {"sec-fetch-site": "same-site"},
        {"sec-fetch-site": "cross-site", "sec-fetch-mode": "navigate"},
    ],
)
def test_another_site_can_do_nothing_with_the_cookie(company, headers):
    browser = company.with_password("ann")
    browser.headers.update(headers)
    replies = [
        browser.post("/api/tokens", json={}),
        browser.delete("/auth/session"),
        sign_in(browser, "ann"),
        use(browser, company.link("bob")),
    ]
    assert set(map(refusal_of, replies)) == {(403, "cross_site")}
    form = {"user": "ann", "password": PASSWORD}
    assert browser.post("/auth/sign-in", data=form).status_code == 403
    assert who(browser) == ("ann" if "sec-fetch-mode" in headers else 403)
    assert company.as_user("ann").post("/api/tokens", json={}, headers=headers).status_code == 201


def test_a_change_with_a_cookie_must_say_where_it_is_from(company):
    browser = company.with_password("ann")
    del browser.headers["origin"]
    assert refusal_of(browser.post("/api/tokens", json={})) == (403, "cross_site")
    said = {"sec-fetch-site": "same-origin"}
    assert browser.post("/api/tokens", json={}, headers=said).status_code == 201


def test_a_wrong_token_is_not_saved_by_a_cookie(company):
    browser = company.with_password("ann")
    assert browser.get("/api/me", headers={"authorization": "Bearer dh_x"}).status_code == 401


@pytest.mark.parametrize("user", ["ann", "nobody"])
def test_an_address_runs_out_of_tries_without_locking_the_owner_out(company, user):
    company.with_password("ann")
    guesser = company.browser(x_forwarded_for="192.0.2.1")
    with ThreadPoolExecutor(4) as pool:
        statuses = pool.map(lambda _: sign_in(guesser, user, "guess").status_code, range(14))
    assert sorted(statuses) == [401] * 10 + [429] * 4
    refused = sign_in(guesser, user)
    assert refusal_of(refused) == (429, "too_many_requests")
    assert 1 < int(refused.headers["retry-after"]) <= 900
    assert {sign_in(company.browser(), "ann").status_code for _ in range(11)} == {200}


def test_an_account_runs_out_of_tries_until_a_link_is_used(company, monkeypatch):
    monkeypatch.setattr(attempts, "FAILURES_AT_AN_ACCOUNT", 2)
    company.with_password("ann")
    for host in (1, 2):
        sign_in(company.browser(x_forwarded_for=f"192.0.2.{host}"), "ann", "guess")
    assert sign_in(company.browser(), "ann").status_code == 429
    assert sign_in(company.with_password("ann"), "ann").status_code == 200


def test_a_network_runs_out_of_tries_across_accounts_and_links(company, monkeypatch):
    monkeypatch.setattr(attempts, "FAILURES_OF_AN_ADDRESS", 2)
    one, two, three = (company.browser(x_forwarded_for=f"2001:db8::{n}") for n in range(3))
    replies = [sign_in(one, "ann"), use(two, "guess"), sign_in(three, "bob")]
    assert [reply.status_code for reply in replies] == [401, 401, 429]
    page = three.post("/auth/sign-in", data={"user": "cy"})
    assert alert_of(page) == (429, "Too many sign-ins have failed. Try again in 15 min.")


def test_hashing_is_bounded_and_holds_up_nobody_else(company, monkeypatch):
    begun, may_end = [], threading.Event()
    monkeypatch.setattr(
        argon2.PasswordHasher, "hash", lambda *_: begun.append(1) or may_end.wait(60)
    )
    browser, program = company.browser(), company.as_user("ann")
    with ThreadPoolExecutor(15) as pool:
        asked = [pool.submit(sign_in, browser, f"user {n}") for n in range(15)]
        first = [each.result().status_code for each in islice(as_completed(asked), 3)]
        meanwhile = (who(program), len(begun))
        may_end.set()
    assert (first, meanwhile) == ([429] * 3, ("ann", 2))


def test_the_form_leads_only_to_this_site(company):
    browser = company.with_password("ann")

    def led_to(target):
        form = {"user": "ann", "password": PASSWORD, "next": target}
        return browser.post("/auth/sign-in", data=form).headers["location"]

    assert led_to("/runs?id=1&q=a%20b") == "/runs?id=1&q=a%20b"
    assert led_to("/\\other.example\r\n") == "/%5Cother.example%0D%0A"
    assert led_to("/\t/other.example") == "/%09/other.example"
    others = ["//other.example", "https://other.example", "javascript:1", " //other.example", ""]
    assert set(map(led_to, others)) == {"/"}


def test_what_was_typed_stays_text(company):
    typed = '"><b>'
    form = dict.fromkeys(("user", "next", "link", "password"), typed)
    pages = [company.browser().post(f"/auth/{at}", data=form) for at in ("sign-in", "set-password")]
    assert [*map(alert_of, pages)] == [
        (401, "The user name or the password is wrong."),
        (422, "The two passwords differ."),
    ]
    assert all("&quot;&gt;&lt;b&gt;" in page.text and typed not in page.text for page in pages)
