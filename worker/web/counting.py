"""Counting and timing every request."""

import time

from starlette.types import ASGIApp, Message, Receive, Scope, Send

from monitoring.web import count_request

_PROBES = {"/healthz", "/readyz"}


class Counting:
    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        status, started = 500, time.monotonic()

        async def note_status(message: Message) -> None:
            nonlocal status
            if message["type"] == "http.response.start":
                status = message["status"]
            await send(message)

        try:
            await self._app(scope, receive, note_status)
        finally:
            route = getattr(scope.get("route"), "path_format", "other")
            if route not in _PROBES:  # They would drown the few requests of a quiet day.
                count_request(route, status, time.monotonic() - started)
