"""The whole service on one machine: workers, the web server, and a Redis if none is given."""

import json
import os
import signal
import subprocess
import sys
import time
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from itertools import islice, repeat
from socket import socket
from typing import NoReturn, Self

import structlog
from pydantic import SecretStr

from adapters.lifeline import Lifeline
from adapters.redis.server import LocalRedis
from policy.errors import UsageError
from worker.settings import PREFIX, Settings
from worker.wiring import database_url, files_url

log = structlog.get_logger()

_STOP_SIGNALS = (signal.SIGINT, signal.SIGTERM, signal.SIGHUP)
_WRONG_USAGE = 2
_PORTS = 65_536
_POLL_SECONDS = 0.2
_LONGEST_PAUSE_SECONDS = 30.0


class Child:
    """One of our own modules as a child that ends with us, with exactly the given settings."""

    def __init__(
        self,
        name: str,
        command: Sequence[str],
        settings: Settings,
        grace_seconds: float,
        redis: LocalRedis | None,
        sockets: Sequence[int] = (),
    ) -> None:
        self.name = name
        self._command = command
        self._environment = os.environ | dict(_as_environment(settings))
        self._grace_seconds = grace_seconds
        # Should we be killed, our Redis stays until the child has finished with it.
        self._passed = [*sockets, redis.lifeline.fileno()] if redis and redis.lifeline else sockets
        self._is_stopping = False
        self._pause = 0.5
        self._restart_at: float | None = None

    def __enter__(self) -> Self:
        self._lifeline = Lifeline()
        self._start()
        return self

    def ask_to_stop(self) -> None:
        if not self._is_stopping:
            self._is_stopping = True
            self._process.terminate()

    def __exit__(self, *_: object) -> None:
        self.ask_to_stop()
        try:
            self._process.wait(self._grace_seconds)
        except subprocess.TimeoutExpired:
            pass  # A worker's claims are taken up again when their leases expire.
        finally:
            self._process.kill()
            self._process.wait()
            self._lifeline.close()

    def poll(self) -> int | None:
        """None while it runs. Raises if it refused its settings, which no restart would mend."""
        status = self._process.poll()
        if status is not None:
            self._lifeline.untie()
        if status == _WRONG_USAGE:
            raise UsageError(f"The {self.name} cannot run with these settings.")
        return status

    def keep_running(self) -> None:
        """Start it again if it has died, pausing longer each time if it keeps dying."""
        if (status := self.poll()) is None:
            return
        now = time.monotonic()
        if self._restart_at is None:
            was_steady = now - self._started > _LONGEST_PAUSE_SECONDS
            self._pause = 1.0 if was_steady else min(2 * self._pause, _LONGEST_PAUSE_SECONDS)
            self._restart_at = now + self._pause
            log.error(f"up.{self.name}_died", status=status, restart_in_seconds=self._pause)
        elif now >= self._restart_at:
            self._start()

    def _start(self) -> None:
        self._process = subprocess.Popen(
            # Without -P, a `tasks.py` in the current directory would be imported in place of ours.
            [sys.executable, "-P", "-m", *self._command],
            env=self._environment,
            stdin=subprocess.DEVNULL,
            stdout=sys.stderr,
            pass_fds=self._passed,
            # Ctrl-C reaches only us, so that our processes stop first and Redis after them.
            start_new_session=True,
        )
        self._lifeline.tie(self._process.pid)
        self._started, self._restart_at = time.monotonic(), None
        log.info(f"up.{self.name}_started", pid=self._process.pid)


def worker_process(settings: Settings, redis: LocalRedis | None, *, grace_seconds: float) -> Child:
    return Child("worker", ["worker", "worker"], settings, grace_seconds, redis)


@contextmanager
def worker_processes(
    settings: Settings, redis: LocalRedis | None, *, grace_seconds: float
) -> Iterator[list[Child]]:
    """As many as suit the cores. They stop side by side, so none takes on another's claims."""
    with ExitStack() as running:
        workers: list[Child] = []
        for port in islice(_metrics_ports(settings), settings.process_count()):
            # Whoever scrapes only METRICS_PORT must find the service's gauges there.
            is_reporter = settings.shared_metrics and not workers
            own = settings.model_copy(update={"metrics_port": port, "shared_metrics": is_reporter})
            worker = worker_process(own, redis, grace_seconds=grace_seconds)
            workers.append(running.enter_context(worker))
        for worker in workers:
            running.callback(worker.ask_to_stop)
        yield workers


def _metrics_ports(settings: Settings) -> Iterator[int]:
    """From the worker's port upwards, passing over the server's. 0 is any free one."""
    if first := settings.metrics_port:
        taken = settings.port, settings.web_metrics_port
        yield first
        yield from (port for port in range(first + 1, _PORTS) if port not in taken)
    yield from repeat(0)


def server_process(
    settings: Settings, redis: LocalRedis | None, listener: socket, *, grace_seconds: float
) -> Child:
    """The socket stays ours, so a restart keeps the port and requests wait for the new process."""
    command = ["worker.web", str(listener.fileno())]
    return Child("server", command, settings, grace_seconds, redis, [listener.fileno()])


def supervise(redis: LocalRedis | None, *children: Child) -> NoReturn:
    """Start again whichever process dies."""
    while True:
        time.sleep(_POLL_SECONDS)
        if redis and not redis.running:
            log.error("up.redis_died")
            redis.start()
        for child in children:
            child.keep_running()


@contextmanager
def signals_as_interrupts() -> Iterator[None]:
    """Treat every request to stop as Ctrl-C, so that `with` blocks end their processes."""
    before = {stop: signal.getsignal(stop) for stop in _STOP_SIGNALS}
    for stop, handler in before.items():
        if (stop, handler) != (signal.SIGHUP, signal.SIG_IGN):  # Respect `nohup`.
            signal.signal(stop, signal.default_int_handler)
    try:
        yield
    finally:
        for stop, handler in before.items():
            signal.signal(stop, handler)


def using(redis: LocalRedis, settings: Settings) -> Settings:
    """With our own Redis, and the archive and the files that go with it."""
    own = settings.model_copy(update={"redis_url": None})
    urls = {"redis_url": redis.url, "database_url": database_url(own), "files_url": files_url(own)}
    return settings.model_copy(update={name: SecretStr(url or "") for name, url in urls.items()})


def _as_environment(settings: Settings) -> Iterator[tuple[str, str]]:
    # Some settings mean more when they are set than their default does.
    stated = settings.model_dump(mode="json", exclude_none=True, exclude_unset=True)
    for name, value in stated.items():
        if isinstance(secret := getattr(settings, name), SecretStr):
            value = secret.get_secret_value()
        yield f"{PREFIX}{name.upper()}", value if isinstance(value, str) else json.dumps(value)
