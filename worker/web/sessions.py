"""The board's sign-in: a signed cookie that names the caller, and counts until Redis drops it."""

import hmac
import secrets
from functools import partial
from typing import Annotated

from fastapi import Depends, Request
from fastapi.concurrency import run_in_threadpool
from pydantic import BaseModel, ValidationError
from starlette.datastructures import FormData
from starlette.middleware.sessions import SessionMiddleware
from starlette.types import ASGIApp, Receive, Scope, Send

from worker.web.access import LOCAL_USER, Caller, Role, identify, require, tokens_of
from worker.web.context import context_of
from worker.web.refusals import HttpCode, RefusedError

COOKIE = "expensecheck_session"
GIVEN_NAME = "answers_as"
"""Where the session keeps the name that someone typed, on a board without tokens."""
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


class KeptForm(BaseModel):
    """What a form held. It travels in the page, so the server stores nothing for a stranger."""

    texts: list[tuple[str, str]]
    files: list[str]
    """The names of the fields that held a file."""

    @classmethod
    def of(cls, form: FormData) -> "KeptForm":
        sent = [(name, value) for name, value in form.multi_items() if name != "csrf_token"]
        return cls(
            texts=[(name, value) for name, value in sent if isinstance(value, str)],
            files=sorted({name for name, x in sent if not isinstance(x, str) and x.filename}),
        )

    @classmethod
    def read(cls, text: str) -> "KeptForm | None":
        try:
            return cls.model_validate_json(text)
        except ValidationError:
            return None


class ExpiredFormError(RefusedError):
    def __init__(self, form: KeptForm) -> None:
        super().__init__(HttpCode.CROSS_SITE, "this form has expired")
        self.form = form


async def drop_if_ended(request: Request) -> None:
    """Empties a session that has timed out or was signed out, in this browser or in another."""
    if "caller" in request.session:
        sign_ins = context_of(request).store.sign_ins
        if not await run_in_threadpool(sign_ins.holds, request.session.get("id", "")):
            request.session.clear()


def signed_in(request: Request) -> Caller | None:
    if not tokens_of(request).required:
        return LOCAL_USER
    match request.scope.get("session", {}).get("caller"):
        case [name, role]:
            return Caller(name, Role(role))
    return None


def sign_in(request: Request, token: str) -> Caller | None:
    """None, and no session, unless the token is a reviewer's or an admin's."""
    caller = identify(request, token, "board")
    if caller is None or not caller.role.includes(Role.REVIEWER):
        return None
    sign_out(request)
    request.session["id"] = context_of(request).store.sign_ins.begin(_LIFE_SECONDS)
    request.session["caller"] = [caller.name, caller.role]
    return caller


def sign_out(request: Request) -> None:
    if "id" in request.session:
        context_of(request).store.sign_ins.end(request.session["id"])
    request.session.clear()


def csrf_token(request: Request) -> str:
    """What every form must send back in its field `csrf_token`."""
    return str(request.session.setdefault("csrf", secrets.token_urlsafe()))


async def _check_csrf(request: Request) -> None:
    if request.method in SAFE_METHODS:
        return
    form = await request.form()
    presented, expected = form.get("csrf_token"), request.session.get("csrf")
    if not (
        expected
        and isinstance(presented, str)
        and hmac.compare_digest(presented.encode(errors="replace"), expected.encode())
    ):
        raise ExpiredFormError(KeptForm.of(form))


async def _reviewer(request: Request) -> Caller:
    await _check_csrf(request)  # First, so that a form outlives the session that it was made in.
    return require(signed_in(request), Role.REVIEWER)


async def _admin(request: Request) -> Caller:
    return require(await _reviewer(request), Role.ADMIN)


CsrfChecked = Annotated[None, Depends(_check_csrf)]
Admin = Annotated[Caller, Depends(_admin)]
Reviewer = Annotated[Caller, Depends(_reviewer)]
