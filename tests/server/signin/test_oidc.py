import base64

import pytest

from tests.server.signin.company import alert_of, who
from tests.support.serving import refusal_of

PAT = "pat@example.com"


@pytest.fixture
def browser(company, issuer):
    company.define(issuer.definition())
    return company.browser()


def way_back(browser, issuer, **query):
    return issuer.authorize(browser.get("/auth/oidc/company", params=query).headers["location"])


def test_a_person_signs_in_and_lands_where_they_were_going(company, issuer):
    company.define(issuer.definition(label="Our <login>"))
    issuer.id_claims, browser = {"office": {"region": "North"}}, company.browser()
    assert "Continue with Our &lt;login&gt;" in browser.get("/auth/sign-in").text
    (offered,) = browser.get("/auth/providers").json()["items"]
    me = browser.get(offered["url"], params={"next": "/api/me"}, follow_redirects=True).json()
    assert (me["user"], me["roles"], me["attributes"]) == (PAT, ["clerk"], {"region": "North"})
    assert issuer.request["scope"] == "openid profile email"


def test_the_client_secret_goes_as_the_provider_asks(company, browser, issuer, monkeypatch):
    monkeypatch.setenv("OIDC_SECRET", "hush")
    company.define(issuer.definition(client_secret="${env:OIDC_SECRET}"))
    browser.get(way_back(browser, issuer))
    assert issuer.client == (f"Basic {base64.b64encode(b'desk:hush').decode()}", None)
    only = {"token_endpoint_auth_methods_supported": ["client_secret_post"]}
    issuer.replies["/.well-known/openid-configuration"] = 200, issuer.metadata() | only
    company.define(issuer.definition(client_secret="hush"))
    browser.get(way_back(browser, issuer))
    assert issuer.client == (None, "hush")


def test_a_person_may_decline(browser, issuer):
    page = browser.get(way_back(browser, issuer).replace("code=the-code", "error=access_denied"))
    assert (alert_of(page), who(browser)) == ((401, "company did not sign you in."), 401)


def test_a_code_needs_the_verifier_and_works_once(company, browser, issuer):
    back = way_back(browser, issuer, next="//other.example")
    again = company.client(cookie=f"deskhand_flow={browser.cookies['deskhand_flow']}")
    assert issuer.request["code_challenge_method"] == "S256"
    assert (browser.get(back).headers["location"], who(browser)) == ("/", PAT)
    assert list(browser.cookies) == ["deskhand_session"]
    assert alert_of(again.get(back)) == (
        401,
        "This sign-in has been used, or has expired. Start again.",
    )


def test_a_sign_in_ends_only_where_and_with_whom_it_began(company, browser, issuer):
    company.define(issuer.definition(), issuer.definition(name="other", issuer=f"{issuer.url}/2"))
    way_back(stranger := company.browser(), issuer)
    back = way_back(browser, issuer)
    replies = [company.browser().get(back), stranger.get(back)]
    replies += [browser.get(back.replace("/company/", "/other/"))]
    assert [reply.status_code for reply in replies] == [401] * 3
    assert "/token" not in issuer.asked


@pytest.mark.parametrize(
    "wrong", [{"nonce": "old"}, {"nonce": None}, {"aud": "desk-api"}, {"azp": "other"}, {"exp": 1}]
)
def test_an_id_token_of_another_sign_in_is_refused(browser, issuer, wrong):
    issuer.id_claims = wrong
    assert (browser.get(way_back(browser, issuer)).status_code, who(browser)) == (401, 401)


def test_claims_may_come_from_the_user_info_of_the_same_subject(browser, issuer):
    issuer.id_claims = {"groups": None}
    refused = alert_of(browser.get(way_back(browser, issuer)))
    assert refused == (403, "company gave no `groups`, so you have no role in this workspace.")
    for subject, user in (("2", 401), ("1", PAT)):
        issuer.replies["/userinfo"] = 200, {"sub": subject, "groups": ["sales"]}
        browser.get(way_back(browser, issuer))
        assert who(browser) == user


@pytest.mark.parametrize(
    "reply",
    [(502, "Down"), (200, "<html>"), (200, []), (200, {}), (401, {"error": "invalid_client"})],
)
def test_a_failed_exchange_is_the_providers_failure(browser, issuer, reply):
    issuer.replies["/token"] = reply
    page = browser.get(way_back(browser, issuer))
    assert alert_of(page) == (503, "company cannot be used now. Try again later.")


def test_a_provider_that_is_down_or_not_set_up_leaves_passwords(company, browser, issuer):
    issuer.is_down = True
    assert browser.get("/auth/oidc/company").status_code == 503
    company.define(issuer.definition(issuer="${env:NO_SUCH_ISSUER}"))
    page = browser.get("/auth/oidc/company")
    assert (page.status_code, "NO_SUCH" in page.text) == (503, False)
    assert browser.get("/auth/oidc/nothing").status_code == 404
    assert who(company.with_password("ann")) == "ann"


def test_a_persons_tokens_are_short_and_end_with_the_provider(company, browser, issuer):
    browser.get(way_back(browser, issuer))
    assert refusal_of(browser.post("/api/tokens", json={"expires": "31d"})) == (403, "forbidden")
    program = company.bearer(browser.post("/api/tokens", json={}).json()["token"])
    link = company.as_user("admin").post("/api/password-links", json={"user": PAT})
    assert (who(program), refusal_of(link)) == (PAT, (404, "unknown_user"))
    for changed in ([issuer.definition(issuer=f"{issuer.url}/2")], []):
        company.define(*changed)
        assert who(program) == who(browser) == 401


def test_a_way_in_as_a_user_ends_with_the_line_that_gave_it(company, browser, issuer):
    company.define(issuer.definition(users={PAT: "ann"}))
    browser.get(way_back(browser, issuer))
    program = company.bearer(browser.post("/api/tokens", json={}).json()["token"])
    child = company.bearer(program.post("/api/tokens", json={}).json()["token"])
    for changed, expected in [
        ({"users": {PAT: "ann", "lee@example.com": "ann"}}, "ann"),
        ({"users": {"lee@example.com": "ann"}}, 401),
        ({"users": {PAT: "bob", "lee@example.com": "ann"}}, 401),
        ({"users": {PAT: "ann"}, "issuer": f"{issuer.url}/2"}, 401),
    ]:
        company.define(issuer.definition(**changed))
        assert {who(browser), who(program), who(child)} == {expected}, changed


def test_keycloak_gives_roles_only_in_the_access_token(company, browser, issuer):
    company.define(issuer.definition(roles_claim="realm_access.roles", attributes={}))
    roles = {"aud": "account", "email": "other", "realm_access": {"roles": ["sales"]}}
    for claims, expected in [({"sub": "2"}, 401), ({"iss": "other"}, 401), ({}, PAT)]:
        issuer.access_token = issuer.token(**roles | claims)
        browser.get(way_back(browser, issuer))
        assert who(browser) == expected


@pytest.mark.parametrize(
    ("claim", "in_both", "in_the_jwt"),
    [("uid", {}, {"sub": PAT, "uid": "1"}), ("oid", {"oid": "7"}, {"sub": "of another app"})],
    ids=["Okta", "Entra ID"],
)
@pytest.mark.parametrize(("users", "name"), [({}, PAT), ({PAT: "ann"}, "ann")])
def test_a_persons_jwt_may_have_another_sub_and_no_email(
    company, browser, issuer, claim, in_both, in_the_jwt, users, name
):
    company.define(issuer.definition(subject_claim=claim, users=users))
    issuer.id_claims = in_both
    browser.get(way_back(browser, issuer))
    program = company.bearer(issuer.token(email=None, **in_both, **in_the_jwt))
    another = company.bearer(issuer.token(**{claim: "2"}))
    assert (who(browser), who(program), who(another)) == (name, name, 403)
