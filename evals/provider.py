"""A stand-in for a hosted model, on loopback, that speaks both providers' protocols.

with ScriptedProvider() as provider:
    provider.script(http_error(429), readings(reading(1, "hotel", 3, "three nights")))
    ...  # point a reader at provider.base_url("openai")
"""

import asyncio
import json
import re
import threading
from collections import deque
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import asdict, dataclass, field
from enum import Enum, auto
from typing import Any, Self

from policy.claims.reading import Usage
from policy.quoted import QuotedDetail
from policy.terms.categories import OTHER

Json = dict[str, Any]
_CHARACTERS_PER_TOKEN = 4
_AZURE_DEPLOYMENT = re.compile(r"^/openai/deployments/[^/]+")


@dataclass(frozen=True, slots=True)
class ScriptedCompletion:
    """What the model says, sent in the envelope of whichever provider was called."""

    text: str
    stop: str | None = None
    cached_tokens: int = 0
    thinking_tokens: int = 0
    """Spent before the text, and so out of the request's output limit."""


@dataclass(frozen=True, slots=True)
class Response:
    status: int
    body: bytes
    headers: Mapping[str, str] = field(default_factory=dict)


class Fault(Enum):
    HANG = auto()
    DRIP = auto()
    DROP = auto()


Reply = ScriptedCompletion | Response | Fault


def reading(
    line: int,
    category: str | None,
    units: int,
    evidence: str = "",
    *,
    sure: bool = True,
    details: Sequence[QuotedDetail] = (),
) -> Json:
    """One line of a `readings` reply."""
    return {
        "line": line,
        "true_category": category or OTHER,
        "covered_units": units,
        "evidence": evidence,
        "sure": sure,
        "details": [asdict(each) for each in details],
    }


def readings(*lines: Json) -> ScriptedCompletion:
    return ScriptedCompletion(json.dumps({"lines": lines}))


def raw_text(text: str, *, stop: str | None = None) -> ScriptedCompletion:
    """Any text at all. `stop` is a stop reason in the provider's own words."""
    return ScriptedCompletion(text, stop)


def http_error(
    status: int, *, headers: Mapping[str, str] | None = None, body: Json | None = None
) -> Response:
    body = body or {"type": "error", "error": {"type": "api_error", "message": "Scripted."}}
    return Response(status, json.dumps(body).encode(), headers or {})


def garbage(body: bytes = b"<html>It works!</html>") -> Response:
    """A 200 that is no provider's envelope, as a misplaced proxy would send."""
    return Response(200, body)


def hang() -> Fault:
    """Say nothing until the caller gives up."""
    return Fault.HANG


def drip() -> Fault:
    """Send a response that never ends, a byte at a time."""
    return Fault.DRIP


def dropped_connection() -> Fault:
    return Fault.DROP


def lines_of(request: Json) -> list[Json]:
    """The lines that a request asks about: `line`, `category`, `units` and `description`."""
    question = next(each for each in request["messages"] if each["role"] == "user")
    return list(json.loads(question["content"])["lines"])


def echo_columns(request: Json) -> Reply:
    return readings(
        *(reading(each["line"], each["category"], each["units"]) for each in lines_of(request))
    )


class ScriptedProvider:
    """Answers from the script while it lasts, then with `respond`, each after `delay` seconds."""

    def __init__(self, *, delay: float = 0) -> None:
        self.delay = delay
        self.respond: Callable[[Json], Reply] = echo_columns
        self.requests: list[Json] = []
        self.headers: list[dict[str, str]] = []
        """Each request's headers, with lower-case names."""
        self.targets: list[str] = []
        """Each request's path and query."""
        self.served = Usage()
        """The tokens reported in all completions so far."""
        self.url = ""
        self._script: deque[Reply] = deque()

    def base_url(self, provider: str) -> str:
        return f"{self.url}/v1" if provider == "openai" else self.url

    def script(self, *replies: Reply) -> None:
        self._script.extend(replies)

    def __enter__(self) -> Self:
        self._runner = asyncio.Runner(loop_factory=asyncio.new_event_loop)
        self._loop = self._runner.get_loop()
        self._server = self._loop.run_until_complete(
            asyncio.start_server(self._converse, "127.0.0.1", 0, backlog=1024)
        )
        self.url = f"http://127.0.0.1:{self._server.sockets[0].getsockname()[1]}"
        self._thread = threading.Thread(target=self._serve, daemon=True)
        self._thread.start()
        return self

    def __exit__(self, *_: object) -> None:
        self._loop.call_soon_threadsafe(self._loop.stop)
        self._thread.join()

    def _serve(self) -> None:
        with self._runner:
            self._loop.run_forever()
            self._server.close()

    async def _converse(self, source: asyncio.StreamReader, sink: asyncio.StreamWriter) -> None:
        try:
            with suppress(asyncio.IncompleteReadError, asyncio.CancelledError, ConnectionError):
                while await self._answer(source, sink):
                    pass
        finally:
            sink.close()

    async def _answer(self, source: asyncio.StreamReader, sink: asyncio.StreamWriter) -> bool:
        """Answer one request, and say whether the connection stays open."""
        target, headers, body = await _receive(source)
        wrap = _ENVELOPES.get(_AZURE_DEPLOYMENT.sub("/v1", target.partition("?")[0]))
        if wrap is None:
            return await _send(http_error(404), source, sink)
        request = json.loads(body)
        self.targets.append(target)
        self.headers.append(headers)
        self.requests.append(request)
        reply = self._script.popleft() if self._script else self.respond(request)
        await asyncio.sleep(self.delay)
        if isinstance(reply, ScriptedCompletion):
            reply = _after_thinking(reply, request, wrap)
            output_tokens = reply.thinking_tokens + _tokens(len(reply.text))
            usage = Usage(_tokens(len(body)), reply.cached_tokens, output_tokens)
            self.served += usage
            envelope = {"id": "scripted", "model": request["model"]} | wrap(reply, usage)
            reply = Response(200, json.dumps(envelope).encode())
        return await _send(reply, source, sink)


def _after_thinking(reply: ScriptedCompletion, request: Json, wrap: object) -> ScriptedCompletion:
    limit = request.get("max_tokens") or request.get("max_completion_tokens")
    if limit is None or reply.thinking_tokens < limit:
        return reply
    stop = "max_tokens" if wrap is _message else "length"
    return ScriptedCompletion("", stop, reply.cached_tokens, thinking_tokens=limit)


def _tokens(characters: int) -> int:
    return characters // _CHARACTERS_PER_TOKEN


async def _receive(source: asyncio.StreamReader) -> tuple[str, dict[str, str], bytes]:
    start, *fields = (await source.readuntil(b"\r\n\r\n")).decode("latin-1").strip().split("\r\n")
    pairs = (each.partition(":") for each in fields)
    headers = {name.lower(): value.strip() for name, _, value in pairs}
    body = await source.readexactly(int(headers.get("content-length", 0)))
    return start.split()[1], headers, body


async def _send(
    reply: Response | Fault, source: asyncio.StreamReader, sink: asyncio.StreamWriter
) -> bool:
    match reply:
        case Response(status, body, headers):
            fields = {"content-type": "application/json", "content-length": len(body), **headers}
            head = "".join(f"{name}: {value}\r\n" for name, value in fields.items())
            sink.write(f"HTTP/1.1 {status} Scripted\r\n{head}\r\n".encode() + body)
            await sink.drain()
            return True
        case Fault.HANG:
            await source.read()
        case Fault.DRIP:
            sink.write(b"HTTP/1.1 200 Scripted\r\ncontent-length: 1000000\r\n\r\n")
            while not source.at_eof():
                sink.write(b" ")
                await sink.drain()
                await asyncio.sleep(0.02)
    return False


def _chat_completion(reply: ScriptedCompletion, usage: Usage) -> Json:
    message = {"role": "assistant", "content": reply.text, "refusal": None}
    return {
        "object": "chat.completion",
        "created": 0,
        "choices": [{"index": 0, "message": message, "finish_reason": reply.stop or "stop"}],
        "usage": {
            "prompt_tokens": usage.input_tokens,
            "prompt_tokens_details": {"cached_tokens": usage.cached_tokens},
            "completion_tokens": usage.output_tokens,
            "total_tokens": usage.input_tokens + usage.output_tokens,
        },
    }


def _message(reply: ScriptedCompletion, usage: Usage) -> Json:
    return {
        "type": "message",
        "role": "assistant",
        "content": [{"type": "text", "text": reply.text}],
        "stop_reason": reply.stop or "end_turn",
        "usage": {
            "input_tokens": usage.input_tokens - usage.cached_tokens,
            "cache_read_input_tokens": usage.cached_tokens,
            "output_tokens": usage.output_tokens,
        },
    }


_ENVELOPES = {"/v1/chat/completions": _chat_completion, "/v1/messages": _message}
