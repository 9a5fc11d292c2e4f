"""Decode files in another process, so that no file can stall or crash its caller."""

import atexit
import json
import math
import os
import resource
import subprocess
import sys
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from typing import IO, cast

from adapters.documents.decoding.pages import UnreadableError

STOPPED_EARLY = "the process that read it stopped early, perhaps for lack of memory"

_BASE_MEMORY = 2 * 2**30
_BYTES_A_PIXEL = 12
_LENGTH_BYTES = 4
# This bounds what a decoder may leak, and how long one file can affect others.
_FILES_A_CHILD = 50


class _Child:
    def __init__(self, command: list[str], environment: dict[str, str]) -> None:
        self._started_as = command, environment
        self._files_left = _FILES_A_CHILD
        self._is_late = False
        self._process = subprocess.Popen(
            command,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,  # A decoder's complaints may quote the file.
            env=environment,
        )

    def can_serve(self, command: list[str], environment: dict[str, str]) -> bool:
        is_sound = self._files_left > 0 and not self._is_late and self._process.poll() is None
        return is_sound and self._started_as == (command, environment)

    def ask(self, content: bytes, seconds: float) -> bytes:
        self._files_left -= 1
        alarm = threading.Timer(min(seconds, threading.TIMEOUT_MAX), self._time_out)
        alarm.daemon = True
        alarm.start()
        try:
            _send(cast(IO[bytes], self._process.stdin), content)
            return _receive(cast(IO[bytes], self._process.stdout))
        except (BrokenPipeError, EOFError):
            why = f"reading it took over {seconds:g} seconds" if self._is_late else STOPPED_EARLY
            raise UnreadableError(why, may_change=True) from None
        finally:
            alarm.cancel()
            alarm.join()

    def stop(self) -> None:
        with suppress(BrokenPipeError), self._process:
            self._process.kill()
        self._process.wait()

    def _time_out(self) -> None:
        self._is_late = True
        self._process.kill()


# Each takes a core, and 400 to 650 MB with OCR.
_places = threading.BoundedSemaphore(min(os.cpu_count() or 1, 4))
_idle: list[_Child] = []
os.register_at_fork(after_in_child=_idle.clear)


def run_child(
    module: str, request: object, content: bytes, *, seconds: float, keep_warm: bool = False
) -> bytes:
    """What `module`, started with `request` as a JSON argument, answers to `content`.

    A child that is kept warm serves the next file of the same request, unless this one ends it.
    """
    command, environment = [sys.executable, "-P", "-m", module, json.dumps(request)], _environment()
    with _places:
        child = _take(command, environment)
        try:
            reply = child.ask(content, seconds)
        except BaseException:
            child.stop()
            raise
        if keep_warm and child.can_serve(command, environment):
            _idle.append(child)
        else:
            child.stop()
        return reply


@atexit.register
def stop_idle_children() -> None:
    with suppress(IndexError):
        while True:
            _idle.pop().stop()


def serve(answer: Callable[[bytes], bytes], *, pixels: int, seconds: float) -> None:
    """A child's whole life: it answers file after file, until its parent closes the pipe."""
    replies = os.fdopen(os.dup(sys.stdout.fileno()), "wb")
    os.dup2(sys.stderr.fileno(), sys.stdout.fileno())  # What a library prints is no reply.
    memory = _BASE_MEMORY + _BYTES_A_PIXEL * pixels
    _limit(resource.RLIMIT_DATA, memory, memory)
    _limit(resource.RLIMIT_CORE, 0, 0)
    while True:
        try:
            content = _receive(sys.stdin.buffer)
        except EOFError:
            return
        # The parent keeps the time. This ends a child whose parent was killed.
        _, ceiling = resource.getrlimit(resource.RLIMIT_CPU)
        _limit(resource.RLIMIT_CPU, math.ceil(time.process_time() + seconds) + 1, ceiling)
        _send(replies, answer(content))


def _take(command: list[str], environment: dict[str, str]) -> _Child:
    """An idle child of another sort is stopped, so that it does not hold memory beside this one."""
    with suppress(IndexError):
        while not (child := _idle.pop()).can_serve(command, environment):
            child.stop()
        return child
    try:
        return _Child(command, environment)
    except OSError:
        raise UnreadableError("no process could be started to read it", may_change=True) from None


def _send(pipe: IO[bytes], message: bytes) -> None:
    pipe.write(len(message).to_bytes(_LENGTH_BYTES))
    pipe.write(message)
    pipe.flush()


def _receive(pipe: IO[bytes]) -> bytes:
    return _exactly(pipe, int.from_bytes(_exactly(pipe, _LENGTH_BYTES)))


def _exactly(pipe: IO[bytes], length: int) -> bytes:
    if len(content := pipe.read(length)) < length:
        raise EOFError
    return content


def _limit(kind: int, soft: int, hard: int) -> None:
    with suppress(ValueError, OverflowError):  # The system's own ceiling is lower.
        resource.setrlimit(kind, (soft, hard))


def _environment() -> dict[str, str]:
    """Enough to find the code that this process runs, and none of its keys."""
    return {
        "PYTHONPATH": os.pathsep.join(filter(None, sys.path)),
        "OMP_NUM_THREADS": "1",
        "OPENBLAS_NUM_THREADS": "1",
        "OPENCV_FOR_THREADS_NUM": "1",
    }
