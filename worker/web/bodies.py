"""How large a request's body may be. It is counted as it arrives."""

from collections.abc import Callable
from typing import Literal, NamedTuple

from fastapi import Request
from starlette.types import Message, Receive

from policy.errors import ErrorCode
from worker.settings import PREFIX
from worker.web.access import Caller, Role, bearer, require
from worker.web.context import context_of
from worker.web.refusals import RefusedError
from worker.web.sessions import signed_in

_SMALL_BYTES = 65_536


class _Allowance(NamedTuple):
    setting: Literal["max_claim_bytes", "max_file_bytes", "max_receipt_bytes"]
    caller: Callable[[Request], Caller | None]
    role: Role
    wrapping_bytes: int = 0
    """Room for the rest of a form."""


# By method and path; a path that ends in a slash stands for all below it.
_LARGE = {
    ("POST", "/v1/claims"): _Allowance("max_claim_bytes", bearer, Role.SUBMITTER),
    ("POST", "/v1/files"): _Allowance("max_file_bytes", bearer, Role.SUBMITTER),
    ("POST", "/v1/files/dry-run"): _Allowance("max_file_bytes", bearer, Role.SUBMITTER),
    ("POST", "/v1/receipts"): _Allowance("max_receipt_bytes", bearer, Role.SUBMITTER),
    ("POST", "/v1/engagements/"): _Allowance("max_claim_bytes", bearer, Role.REVIEWER),
    ("PUT", "/v1/engagements/"): _Allowance("max_claim_bytes", bearer, Role.ADMIN),
    ("POST", "/upload"): _Allowance("max_file_bytes", signed_in, Role.REVIEWER, _SMALL_BYTES),
    ("POST", "/upload/start"): _Allowance("max_file_bytes", signed_in, Role.REVIEWER, _SMALL_BYTES),
    ("POST", "/terms/start"): _Allowance("max_file_bytes", signed_in, Role.REVIEWER, _SMALL_BYTES),
    ("POST", "/claim/supply"): _Allowance(
        "max_receipt_bytes", signed_in, Role.REVIEWER, _SMALL_BYTES
    ),
}


def limited(request: Request) -> Receive:
    """The request's `receive`, which refuses to read past the limit."""
    declared, received = int(request.headers.get("content-length", 0)), 0
    limit, rule = _limit(request, declared)

    def enforce(size: int) -> None:
        if size > limit:
            message = f"the body has at least {size:,} bytes; {rule}"
            raise RefusedError(ErrorCode.TOO_LARGE, message)

    async def receive() -> Message:
        nonlocal received
        enforce(declared)
        message = await request.receive()
        received += len(message.get("body", b""))
        enforce(received)
        return message

    return receive


def _limit(request: Request, declared: int) -> tuple[int, str]:
    asked = request.scope["path"]
    for (method, path), allowance in _LARGE.items():
        matches = asked.startswith(path) if path.endswith("/") else asked == path
        if matches and request.method == method:
            if (
                allowance.caller is signed_in
                and declared <= _SMALL_BYTES
                and not signed_in(request)
            ):
                break  # A small form is read, so that it can be kept over a new sign-in.
            # FastAPI reads a form before it runs a route's own check of the caller.
            require(allowance.caller(request), allowance.role)
            limit: int = getattr(context_of(request).settings, allowance.setting)
            rule = f"{PREFIX}{allowance.setting.upper()} is {limit:,}"
            return limit + allowance.wrapping_bytes, rule
    return _SMALL_BYTES, f"this route takes {_SMALL_BYTES:,}"
