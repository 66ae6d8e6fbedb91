"""The HTML of the sign-in pages."""

import base64
import hashlib
from collections.abc import Mapping
from html import escape

from starlette.responses import HTMLResponse

from deskhand.accounts.passwords import LONGEST_PASSWORD, SHORTEST_PASSWORD
from deskhand.server.console.addresses import HOME
from deskhand.server.signin.welcome import SET_PASSWORD

SIGN_IN = "/auth/sign-in"
SIGN_OUT = "/auth/sign-out"

_STYLE = """
:root { color-scheme: light dark; --line: light-dark(#8b929c, #6b7380); --accent: #2456c9 }
* { box-sizing: border-box }
body { margin: 0; padding: 12vh 1rem 2rem; font: 1rem/1.5 system-ui, sans-serif;
  background: light-dark(#f3f4f6, #14161a); color: light-dark(#1b1f26, #e8eaee) }
main { max-width: 24rem; margin: auto; padding: 2rem; border-radius: .75rem;
  background: light-dark(#fff, #1e2127); box-shadow: 0 1px 4px #0002; overflow-wrap: anywhere }
header, small, .or { color: light-dark(#565e6b, #a5acb8) }
header { font-weight: 600 }
h1 { margin: 0 0 1rem; font-size: 1.5rem }
label { display: block; margin-top: 1rem; font-weight: 500 }
[hidden] { display: none }
small { font-weight: 400 }
input, button, .button { display: block; width: 100%; padding: .55rem .75rem; font: inherit;
  border: 1px solid var(--line); border-radius: .4rem; background: none; color: inherit }
input { margin-top: .25rem; font-weight: 400 }
button, .button { margin-top: 1.5rem; font-weight: 600; text-align: center; text-decoration: none }
button { border-color: var(--accent); background: var(--accent); color: #fff; cursor: pointer }
.button { margin-top: .75rem }
.or { margin: 1rem 0 0; text-align: center }
[role=alert] { padding: .6rem .75rem; border-radius: .4rem;
  background: light-dark(#fdecea, #45201d); color: light-dark(#8f1d12, #ffc9c2) }
"""

_TAKE_THE_LINK = """
const link = document.querySelector("[name=link]");
function take() {
  if (location.hash) link.value = location.hash.slice(1);
  link.parentElement.hidden = link.value !== "";
}
take();
addEventListener("hashchange", take);
"""


def _source(inline: str) -> str:
    return f"'sha256-{base64.b64encode(hashlib.sha256(inline.encode()).digest()).decode()}'"


_POLICY = (
    f"default-src 'none'; style-src {_source(_STYLE)}; script-src {_source(_TAKE_THE_LINK)}; "
    "form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
)


def sign_in_page(
    providers: Mapping[str, str], target: str, user: str = "", problem: str = ""
) -> HTMLResponse:
    """`providers` has the label for each address."""
    buttons = "".join(
        f'<a class="button" href="{escape(address)}">Continue with {escape(label)}</a>'
        for address, label in providers.items()
    )
    form = f"""{buttons}{'<p class="or">or</p>' if buttons else ""}
<form method="post" action="{SIGN_IN}">
<input type="hidden" name="next" value="{escape(target)}">
<label>User name <input name="user" value="{escape(user)}" autocomplete="username"
  autocapitalize="none" spellcheck="false" required autofocus></label>
<label>Password <input name="password" type="password" autocomplete="current-password" required>
</label>
<button>Sign in</button>
</form>"""
    return _page("Sign in", form, problem)


def signed_in_page(user: str) -> HTMLResponse:
    form = f"""<p>You are signed in as <strong>{escape(user)}</strong>.</p>
<a class="button" href="{HOME}">Open Deskhand</a>
<form method="post" action="{SIGN_OUT}"><button>Sign out</button></form>"""
    return _page("Signed in", form)


def set_password_page(link: str = "", problem: str = "") -> HTMLResponse:
    field = (
        f'type="password" autocomplete="new-password" minlength="{SHORTEST_PASSWORD}" '
        f'maxlength="{LONGEST_PASSWORD}" required'
    )
    form = f"""<form method="post" action="{SET_PASSWORD}">
<label>Your link <input name="link" value="{escape(link)}" autocomplete="off" required></label>
<label>New password <small>({SHORTEST_PASSWORD} characters or more)</small>
<input name="password" {field} autofocus></label>
<label>The same again <input name="again" {field}></label>
<button>Set password and sign in</button>
</form>
<script>{_TAKE_THE_LINK}</script>"""
    return _page("Choose a password", form, problem)


def _page(title: str, content: str, problem: str = "") -> HTMLResponse:
    alert = f'<p role="alert">{escape(problem)}</p>' if problem else ""
    html = f"""<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>{title} · Deskhand</title>
<style>{_STYLE}</style>
<main><header>Deskhand</header><h1>{title}</h1>{alert}{content}</main>
</html>"""
    return HTMLResponse(html.encode(errors="replace"), headers={"Content-Security-Policy": _POLICY})
