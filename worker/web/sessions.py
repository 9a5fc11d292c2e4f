"""The board's sign-in: a signed cookie that names the caller and never holds the token."""

import hmac
import secrets
import time
from functools import partial
from typing import Annotated

from fastapi import Depends, Request
from starlette.middleware.sessions import SessionMiddleware
from starlette.types import ASGIApp, Receive, Scope, Send

from worker.web.access import LOCAL_USER, Caller, Role, require, tokens_of
from worker.web.refusals import HttpCode, RefusedError

COOKIE = "expensecheck_session"
SAFE_METHODS = ("GET", "HEAD", "OPTIONS")
_LIFE_SECONDS = 12 * 3600


class Sessions:
    """Starlette's sessions, with `Secure` on the cookie whenever the request came over HTTPS."""

    def __init__(self, app: ASGIApp, key: str) -> None:
        sessions = partial(SessionMiddleware, app, key, COOKIE, _LIFE_SECONDS, same_site="lax")
        self._plain, self._secure = sessions(), sessions(https_only=True)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        sessions = self._secure if scope.get("scheme") == "https" else self._plain
        await sessions(scope, receive, send)


def signed_in(request: Request) -> Caller | None:
    if not tokens_of(request).required:
        return LOCAL_USER
    match request.scope.get("session", {}).get("caller"):
        # Every change to the session renews the cookie, so the sign-in carries its own end.
        case [name, role, until] if time.time() < until:
            return Caller(name, Role(role))
    return None


def sign_in(request: Request, token: str) -> Caller | None:
    """None, and no session, unless the token is a reviewer's or an admin's."""
    caller = tokens_of(request).holder(token)
    if caller is None or not caller.role.includes(Role.REVIEWER):
        return None
    request.session.clear()
    request.session["caller"] = [caller.name, caller.role, int(time.time()) + _LIFE_SECONDS]
    return caller


def sign_out(request: Request) -> None:
    request.session.clear()


def csrf_token(request: Request) -> str:
    """What every form must send back in its field `csrf_token`."""
    return str(request.session.setdefault("csrf", secrets.token_urlsafe()))


async def _check_csrf(request: Request) -> None:
    if request.method in SAFE_METHODS:
        return
    presented, expected = (await request.form()).get("csrf_token"), request.session.get("csrf")
    if not (
        expected
        and isinstance(presented, str)
        and hmac.compare_digest(presented.encode(errors="replace"), expected.encode())
    ):
        raise RefusedError(HttpCode.CROSS_SITE, "this form has expired: reload the page")


async def _reviewer(request: Request) -> Caller:
    caller = require(signed_in(request), Role.REVIEWER)
    await _check_csrf(request)
    return caller


async def _admin(request: Request) -> Caller:
    return require(await _reviewer(request), Role.ADMIN)


CsrfChecked = Annotated[None, Depends(_check_csrf)]
Admin = Annotated[Caller, Depends(_admin)]
Reviewer = Annotated[Caller, Depends(_reviewer)]
