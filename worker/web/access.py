"""Who is calling, and what they may do."""

import hashlib
import hmac
import re
from dataclasses import dataclass
from enum import StrEnum
from typing import Annotated, cast

import structlog
from fastapi import Depends, Request
from pydantic import SecretStr

from policy.errors import UsageError
from worker.settings import PREFIX
from worker.web.refusals import HttpCode, RefusedError

log = structlog.get_logger()

_HEADER_SAFE = re.compile(r"[!-~]+")
_GUESSABLE_BELOW = 20


class Role(StrEnum):
    """Each may do all that those before it may."""

    SUBMITTER = "submitter"
    REVIEWER = "reviewer"
    ADMIN = "admin"

    def includes(self, other: "Role") -> bool:
        ranks = list(Role)
        return ranks.index(self) >= ranks.index(other)


@dataclass(frozen=True, slots=True)
class Caller:
    name: str | None
    """None only when no tokens are configured."""
    role: Role

    @property
    def sender(self) -> str | None:
        """The name that confines a submitter to its own claims. Other roles have none."""
        return self.name if self.role is Role.SUBMITTER else None


LOCAL_USER = Caller(None, Role.ADMIN)


class ApiTokens:
    """The setting `API_TOKENS`. Only digests are kept."""

    def __init__(self, setting: SecretStr | None) -> None:
        self._callers: dict[bytes, Caller] = {}
        entries = setting.get_secret_value().strip().rstrip(",").split(",") if setting else []
        for position, entry in enumerate(entries, start=1):
            try:
                self._add(entry)
            except ValueError as fault:
                # A misplaced colon can put a token in any part, so no part is quoted.
                raise UsageError(f"{PREFIX}API_TOKENS: entry {position} {fault}") from None

    @property
    def required(self) -> bool:
        return bool(self._callers)

    def holder(self, token: str) -> Caller | None:
        """Compares with every token, so that the time taken says nothing about any of them."""
        presented = _digest(token.strip())
        matches = [
            who for known, who in self._callers.items() if hmac.compare_digest(known, presented)
        ]
        return matches[0] if matches else None

    def signing_key(self) -> str:
        """The same in every process that has the same tokens, and new when any of them changes."""
        everything = repr(sorted(self._callers.items())).encode()
        # Anyone can get a signed cookie and test guesses against it, so each guess is made costly.
        return hashlib.scrypt(everything, salt=b"expensecheck session", n=2**14, r=8, p=1).hex()

    def _add(self, entry: str) -> None:
        parts = [part.strip() for part in entry.split(":", 2)]
        if len(parts) < 3 or not all(parts) or not parts[0].isprintable():
            raise ValueError("is not name:role:token")
        name, role, token = parts
        if role not in list(Role):
            raise ValueError(f"has an unknown role; the roles are {', '.join(Role)}")
        if not _HEADER_SAFE.fullmatch(token):
            raise ValueError("has a token with a space or a character outside ASCII")
        if _digest(token) in self._callers:
            raise ValueError("repeats an earlier token")
        if len(token) < _GUESSABLE_BELOW:
            log.warning("web.short_token", entry=len(self._callers) + 1, advised=_GUESSABLE_BELOW)
        self._callers[_digest(token)] = Caller(name, Role(role))


def _digest(token: str) -> bytes:
    return hashlib.sha256(token.encode(errors="replace")).digest()


def tokens_of(request: Request) -> ApiTokens:
    return cast("ApiTokens", request.app.state.tokens)


def identify(request: Request, token: str, door: str) -> Caller | None:
    """The token's holder. A wrong one is logged, and refused outright if there have been many."""
    caller = tokens_of(request).holder(token)
    if caller is None and token.strip():
        request.app.state.throttle.count(door, request.client.host if request.client else "")
    return caller


def bearer(request: Request) -> Caller | None:
    if not tokens_of(request).required:
        return LOCAL_USER
    scheme, _, token = request.headers.get("authorization", "").partition(" ")
    return identify(request, token, "api") if scheme.lower() == "bearer" else None


def require(caller: Caller | None, role: Role) -> Caller:
    if caller is None:
        raise RefusedError(HttpCode.UNAUTHENTICATED, "send a valid token as Authorization: Bearer")
    if not caller.role.includes(role):
        raise RefusedError(HttpCode.FORBIDDEN, f"this needs the {role} role, not {caller.role}")
    return caller


@dataclass(frozen=True, slots=True)
class _BearerWith:
    role: Role

    async def __call__(self, request: Request) -> Caller:
        return require(bearer(request), self.role)


ApiSubmitter = Annotated[Caller, Depends(_BearerWith(Role.SUBMITTER))]
ApiReviewer = Annotated[Caller, Depends(_BearerWith(Role.REVIEWER))]
ApiAdmin = Annotated[Caller, Depends(_BearerWith(Role.ADMIN))]
