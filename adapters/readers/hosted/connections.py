"""Sending a request through either SDK, within a deadline."""

import threading
import time
from collections.abc import Iterator
from typing import TYPE_CHECKING, TypeVar

import httpx2
from pydantic import BaseModel, ValidationError

from adapters.readers.hosted.failures import AttemptOutcome, CallError, from_response
from adapters.readers.hosted.options import HostedOptions
from adapters.readers.hosted.provider import Body

if TYPE_CHECKING:
    import anthropic
    import openai

Envelope = TypeVar("Envelope", bound=BaseModel)
_CONNECT_SECONDS = 5
_LARGEST_RESPONSE_BYTES = 2_000_000


class Connections:
    """An SDK's client, held to `concurrency` calls at once and to a deadline for each."""

    def __init__(
        self,
        sdk: "type[openai.OpenAI | anthropic.Anthropic]",
        options: HostedOptions,
        *,
        key: str,
        status_error: "type[openai.APIStatusError | anthropic.APIStatusError]",
        connection_error: type[Exception],
    ) -> None:
        self._seconds = options.call_timeout_seconds
        self._key = key
        self._status_error = status_error
        self._connection_error = connection_error
        # Calls wait here and not in the client's pool, where waiting would use up their deadline.
        self._vacancies = threading.BoundedSemaphore(options.concurrency)
        http = httpx2.Client(
            limits=httpx2.Limits(max_connections=options.concurrency),
            timeout=httpx2.Timeout(self._seconds, connect=min(self._seconds, _CONNECT_SECONDS)),
            event_hooks={"request": [self._set_deadline], "response": [_bound_body]},
            # A redirect would carry the key and the descriptions to a host that nobody chose.
            follow_redirects=False,
        )
        self._client = sdk(
            api_key=key,
            base_url=options.base_url,
            timeout=http.timeout,
            max_retries=0,
            http_client=http,
        )

    def post(self, path: str, body: Body, envelope: type[Envelope]) -> Envelope:
        try:
            with self._vacancies:
                response = self._client.post(path, body=body, cast_to=httpx2.Response)
        except self._status_error as error:
            failed = error.response
            text = failed.text.replace(self._key, "[key]")
            raise from_response(failed.status_code, failed.headers, text) from None
        except self._connection_error as error:
            raise _from_transport(error.__cause__) from None
        except httpx2.RequestError as error:
            raise _from_transport(error) from None
        try:
            return envelope.model_validate_json(response.content)
        except ValidationError:
            cause = "the response was not this API's (check EXPENSECHECK_BASE_URL)"
            raise CallError(AttemptOutcome.GARBAGE, cause, maybe_billed=True) from None

    def _set_deadline(self, request: httpx2.Request) -> None:
        request.extensions["deadline"] = time.monotonic() + self._seconds


class _BoundedBody(httpx2.SyncByteStream):
    """HTTP timeouts apply to each read, so alone they never end a response that drips."""

    def __init__(self, stream: httpx2.SyncByteStream, deadline: float) -> None:
        self._stream = stream
        self._deadline = deadline

    def __iter__(self) -> Iterator[bytes]:
        size = 0
        for chunk in self._stream:
            size += len(chunk)
            if time.monotonic() > self._deadline:
                raise httpx2.ReadTimeout("past the deadline")
            if size > _LARGEST_RESPONSE_BYTES:
                raise httpx2.ReadError("response too large")
            yield chunk

    def close(self) -> None:
        self._stream.close()


def _bound_body(response: httpx2.Response) -> None:
    extensions = response.request.extensions
    deadline = extensions["deadline"]
    extensions["timeout"]["read"] = max(deadline - time.monotonic(), 0.001)
    assert isinstance(response.stream, httpx2.SyncByteStream)
    response.stream = _BoundedBody(response.stream, deadline)


def _from_transport(error: BaseException | None) -> CallError:
    if isinstance(error, httpx2.ConnectError | httpx2.ConnectTimeout | httpx2.ProxyError):
        return CallError(AttemptOutcome.UNREACHABLE, "no connection could be made")
    if isinstance(error, httpx2.TimeoutException):
        cause = "no complete response within EXPENSECHECK_CALL_TIMEOUT_SECONDS"
        return CallError(AttemptOutcome.TIMEOUT, cause, maybe_billed=True)
    return CallError(AttemptOutcome.UNREACHABLE, "the connection broke", maybe_billed=True)
