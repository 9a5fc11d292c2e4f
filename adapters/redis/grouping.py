"""One round trip, and so one fsync, for what several threads ask at about the same time."""

import threading
from collections.abc import Callable, Sequence
from concurrent.futures import Future
from typing import Any, Generic, TypeVar

Request = TypeVar("Request")


class GroupedRequests(Generic[Request]):
    """Requests that come while a group is on its way form the next one. A lone one goes at once."""

    def __init__(self, send: Callable[[list[Request]], Sequence[Any]]) -> None:
        """`send` gives a reply to each request. One that is an exception is raised in its asker."""
        self._send = send
        self._joining = threading.Lock()
        self._sending = threading.Lock()
        self._requests: list[Request] = []
        self._replies: Future[Sequence[Any]] = Future()

    def ask(self, request: Request) -> Any:
        with self._joining:
            place, replies = len(self._requests), self._replies
            self._requests.append(request)
        if place == 0:
            self._send_group()
        reply = replies.result()[place]
        if isinstance(reply, Exception):
            raise reply
        return reply

    def _send_group(self) -> None:
        with self._sending:
            with self._joining:
                requests, replies = self._requests, self._replies
                self._requests, self._replies = [], Future()
            try:
                replies.set_result(self._send(requests))
            except BaseException as error:  # noqa: BLE001 - each asker raises it
                replies.set_exception(error)
