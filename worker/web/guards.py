"""What every request passes through before it reaches a route."""

import re
from ipaddress import ip_address

from fastapi import Request
from starlette.datastructures import MutableHeaders
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from worker.settings import PREFIX
from worker.web import bodies, errors
from worker.web.refusals import HttpCode, RefusedError
from worker.web.sessions import SAFE_METHODS, drop_if_ended

_HOST = re.compile(r"(?:\[(?P<address>[0-9a-f:.]+)\]|(?P<name>[\w.-]+))(?::\d*)?")
_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'self'; object-src 'none'; base-uri 'none'; form-action 'self'; "
        "frame-ancestors 'none'"
    ),
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    # With no-referrer, browsers would send `Origin: null` with our own forms.
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}


class Guards:
    def __init__(self, app: ASGIApp, allowed_hosts: str) -> None:
        self._app = app
        self._names = {"localhost", *allowed_hosts.lower().replace(",", " ").split()}

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        request, started = Request(scope, receive), False
        is_static = scope["path"].startswith("/static/")

        async def send_with_headers(message: Message) -> None:
            nonlocal started
            if message["type"] == "http.response.start":
                started = True
                headers = MutableHeaders(scope=message)
                headers.update(_HEADERS)
                headers.setdefault("Cache-Control", "no-cache" if is_static else "no-store")
            await send(message)

        try:
            self._check_host(request)
            _check_site(request)
            if not (is_static or errors.is_api(request)):
                await drop_if_ended(request)
            await self._app(scope, bodies.limited(request), send_with_headers)
        except Exception as error:
            if started:
                raise
            response = await errors.respond(request, error)
            await response(scope, receive, send_with_headers)

    def _check_host(self, request: Request) -> None:
        """DNS rebinding needs a name, so any IP address passes, as a health probe's must."""
        found = _HOST.fullmatch(request.headers.get("host", "").lower())
        host = (found["address"] or found["name"]) if found else ""
        if host not in self._names and not _is_address(host):
            message = f"this host name is not in {PREFIX}ALLOWED_HOSTS"
            raise RefusedError(HttpCode.UNKNOWN_HOST, message)


def _is_address(host: str) -> bool:
    try:
        ip_address(host)
    except ValueError:
        return False
    return True


def _check_site(request: Request) -> None:
    """Browsers say where a request comes from. A program sends neither header, and passes."""
    if request.method in SAFE_METHODS:
        return
    headers = request.headers
    if site := headers.get("sec-fetch-site"):
        is_ours = site in ("same-origin", "none")
    else:
        origin = headers.get("origin")
        is_ours = origin is None or origin.partition("://")[2].lower() == headers["host"].lower()
    if not is_ours:
        raise RefusedError(HttpCode.CROSS_SITE, "another site may not change anything here")
