"""Every exception becomes a response here: the contract's shape for the API, a page for people."""

import asyncio
from urllib.parse import quote, urlencode

import structlog
from fastapi import Request, Response
from fastapi.concurrency import run_in_threadpool
from fastapi.exceptions import RequestValidationError
from fastapi.responses import RedirectResponse
from redis import OutOfMemoryError, RedisError
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect

from adapters.archive.records import ArchiveError, WrongArchiveError
from adapters.webhooks.addresses import WebhookAddressError
from policy.errors import CheckError, ErrorCode, UsageError, json_path
from tasks.events.hooks import UnknownWebhookError
from tasks.handover.history import UnknownHandoverError
from tasks.replay import WrongStateError
from tasks.review.answer import InvalidAnswerError
from tasks.status import UnknownClaimError
from tasks.terms import UnknownTermsError
from tasks.terms.drafts import DraftError
from tasks.versions import UnknownVersionError
from worker.web import board, throttle
from worker.web.refusals import HttpCode, Problem, ProblemDetail, RefusedError
from worker.web.sessions import ExpiredFormError

log = structlog.get_logger()

_API_ROOTS = {"v1", "healthz", "readyz", "openapi.json"}
_CODES: dict[type[Exception], HttpCode] = {
    UnknownClaimError: HttpCode.NOT_FOUND,
    UnknownHandoverError: HttpCode.NOT_FOUND,
    UnknownTermsError: HttpCode.NOT_FOUND,
    UnknownVersionError: HttpCode.NOT_FOUND,
    UnknownWebhookError: HttpCode.NOT_FOUND,
    WebhookAddressError: HttpCode.INVALID_REQUEST,
    WrongStateError: HttpCode.WRONG_STATE,
    DraftError: HttpCode.WRONG_STATE,
    InvalidAnswerError: HttpCode.INVALID_ANSWER,
    UsageError: HttpCode.INVALID_REQUEST,
}


def is_api(request: Request) -> bool:
    return request.scope["path"].removeprefix("/").partition("/")[0] in _API_ROOTS


async def respond(request: Request, error: Exception) -> Response:
    refusal = _as_refusal(error)
    if refusal.code is HttpCode.THROTTLED:
        await asyncio.sleep(throttle.HOLD_SECONDS)
    if is_api(request):
        response = _problem(request, refusal)
    elif isinstance(refusal, ExpiredFormError):
        page = board.expired_form_page
        response = await run_in_threadpool(page, request, _address(request), refusal.form)
    elif refusal.code is HttpCode.UNAUTHENTICATED:
        response = RedirectResponse(f"/sign-in?{urlencode({'next': _way_back(request)})}", 303)
    else:
        message = ": ".join(filter(None, (refusal.path, refusal.detail)))
        response = await run_in_threadpool(board.error_page, request, refusal.status_code, message)
    if isinstance(error, HTTPException):
        response.headers.update(error.headers or {})
    if response.status_code == 401:
        response.headers["WWW-Authenticate"] = "Bearer"
    if response.status_code == 429:
        response.headers["Retry-After"] = str(throttle.WINDOW_SECONDS)
    if response.status_code == 503:
        response.headers["Retry-After"] = "5"
    return response


def _as_refusal(error: Exception) -> RefusedError:
    match error:
        case RefusedError():
            return error
        case CheckError():
            return RefusedError(error.code, error.message, path=error.path)
        case RequestValidationError():
            first = error.errors()[0]
            path = json_path(first["loc"][1:])
            message = first["msg"].removeprefix("Value error, ")
            return RefusedError(HttpCode.INVALID_REQUEST, message, path=path)
        case HTTPException():
            return _from_router(error)
        case ClientDisconnect():
            return RefusedError(HttpCode.INVALID_REQUEST, "the body ended early")
        case RedisError():
            log.error("web.store_unavailable", error=type(error).__name__)
            fault = "is full" if isinstance(error, OutOfMemoryError) else "is not available"
            return RefusedError(HttpCode.STORE_UNAVAILABLE, f"Redis {fault}: try again shortly")
        case ArchiveError():
            log.error("web.archive_unavailable", cause=str(error))
            is_wrong = isinstance(error, WrongArchiveError)
            fault = (
                "does not match Redis: see the log"
                if is_wrong
                else "is not available: try again shortly"
            )
            return RefusedError(HttpCode.STORE_UNAVAILABLE, f"The archive {fault}")
        case _ if type(error) in _CODES:
            return RefusedError(_CODES[type(error)], str(error))
    log.error("web.internal_error", exc_info=(type(error), error, error.__traceback__))
    return RefusedError(ErrorCode.INTERNAL_ERROR, "something went wrong; the log has the details")


def _from_router(error: HTTPException) -> RefusedError:
    if error.status_code == 405:
        return RefusedError(HttpCode.METHOD_NOT_ALLOWED, "this address does not take that method")
    if error.status_code == 404 and error.detail == "Not Found":
        return RefusedError(HttpCode.NOT_FOUND, "there is nothing at this address")
    refusal = RefusedError(HttpCode.INVALID_REQUEST, error.detail)
    refusal.status_code = error.status_code
    return refusal


def _problem(request: Request, refusal: RefusedError) -> Response:
    code = refusal.code
    problem = Problem(
        claim_id=getattr(request.state, "claim_id", request.path_params.get("claim_id")),
        metadata=getattr(request.state, "metadata", {}),
        error=ProblemDetail(
            code=code,
            path=_printable(refusal.path),
            message=_printable(refusal.detail),
            retryable=code.retryable,
        ),
    )
    return Response(problem.model_dump_json(), refusal.status_code, media_type="application/json")


def _printable(text: str) -> str:
    """A message may quote half a surrogate pair, which UTF-8 cannot carry."""
    return text.encode(errors="replace").decode()


def _way_back(request: Request) -> str:
    """A form cannot be sent again by a redirect."""
    return _address(request) if request.method == "GET" else "/"


def _address(request: Request) -> str:
    query = request.scope["query_string"].decode("latin-1")
    path = quote(request.scope.get("raw_path") or request.scope["path"], safe="/%")
    return f"{path}?{query}" if query else path
