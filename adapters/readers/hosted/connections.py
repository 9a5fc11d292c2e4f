"""Sending a request to the address, and with the headers, that an SDK would, within a deadline."""

import json
import time
from collections.abc import Iterator
from functools import partial
from queue import LifoQueue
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
    """One endpoint, held to `concurrency` calls at once and to a deadline for each.

    The SDK is asked once for the address and the headers, which its own variables may change.
    Sending through it would work them out again for every call.
    """

    def __init__(
        self,
        sdk: "type[openai.OpenAI | anthropic.Anthropic]",
        path: str,
        options: HostedOptions,
        *,
        key: str,
    ) -> None:
        self._seconds = options.call_timeout_seconds
        self._timeout = httpx2.Timeout(self._seconds, connect=min(self._seconds, _CONNECT_SECONDS))
        self._key = key
        self._new_client = partial(httpx2.Client, verify=httpx2.create_ssl_context())
        http = self._new_client()
        configured = sdk(api_key=key, base_url=options.base_url, http_client=http)
        self.url = _endpoint(configured.base_url, path)
        self._headers = httpx2.Headers(http.headers)
        for name, value in (configured.auth_headers | configured.default_headers).items():
            if isinstance(value, str) and not name.lower().startswith("x-stainless-"):
                self._headers[name] = value
        if "api-version" in self.url.params:  # Azure, which takes a bearer for an Entra token.
            self._headers.pop("authorization", None)
            self._headers["api-key"] = key
        # A client for each call in flight, as a shared one inspects all its connections twice a
        # call. Calls wait here, where waiting does not use up their deadline.
        self._vacancies: LifoQueue[httpx2.Client | None] = LifoQueue()
        for vacancy in [None] * (options.concurrency - 1) + [http]:
            self._vacancies.put(vacancy)

    def post(self, body: Body, envelope: type[Envelope]) -> Envelope:
        client = self._vacancies.get()
        try:
            client = client or self._new_client()
            response = self._exchange(client, body)
        except httpx2.RequestError as error:
            raise _from_transport(error) from None
        finally:
            self._vacancies.put(client)
        if not response.is_success:
            text = response.text.replace(self._key, "[key]")
            raise from_response(response.status_code, response.headers, text)
        try:
            return envelope.model_validate_json(response.content)
        except ValidationError:
            cause = "the response was not this API's (check EXPENSECHECK_BASE_URL)"
            raise CallError(AttemptOutcome.GARBAGE, cause, maybe_billed=True) from None

    def _exchange(self, client: httpx2.Client, body: Body) -> httpx2.Response:
        deadline = time.monotonic() + self._seconds
        request = httpx2.Request(
            "POST",
            self.url,
            headers=self._headers,
            content=json.dumps(body, ensure_ascii=False, separators=(",", ":")).encode(),
            extensions={"timeout": self._timeout.as_dict()},
        )
        # A redirect would carry the key and the descriptions to a host that nobody chose.
        response = client.send(request, stream=True, follow_redirects=False)
        try:
            request.extensions["timeout"]["read"] = max(deadline - time.monotonic(), 0.001)
            assert isinstance(response.stream, httpx2.SyncByteStream)
            response.stream = _BoundedBody(response.stream, deadline)
            response.read()
        finally:
            response.close()
        return response


def _endpoint(base_url: httpx2.URL, path: str) -> httpx2.URL:
    """The query stays a query. Azure's portal gives the whole endpoint, so that is taken too."""
    root, mark, query = base_url.raw_path.decode().partition("?")
    # Anthropic's SDK ends a base URL with a slash even where that falls in the query.
    whole = root.rstrip("/").removesuffix(path) + path + mark + query.removesuffix("/")
    return base_url.copy_with(raw_path=whole.encode())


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


def _from_transport(error: httpx2.RequestError) -> CallError:
    if isinstance(error, httpx2.ConnectError | httpx2.ConnectTimeout | httpx2.ProxyError):
        return CallError(AttemptOutcome.UNREACHABLE, "no connection could be made")
    if isinstance(error, httpx2.TimeoutException):
        cause = "no complete response within EXPENSECHECK_CALL_TIMEOUT_SECONDS"
        return CallError(AttemptOutcome.TIMEOUT, cause, maybe_billed=True)
    return CallError(AttemptOutcome.UNREACHABLE, "the connection broke", maybe_billed=True)
