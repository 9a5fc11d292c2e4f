"""The whole service on one machine: a worker process, and a Redis if none is given."""

import json
import os
import signal
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import NoReturn, Self

import structlog
from pydantic import SecretStr

from adapters.store.server import LocalRedis
from policy.errors import UsageError
from worker.settings import PREFIX, Settings

log = structlog.get_logger()

_STOP_SIGNALS = (signal.SIGINT, signal.SIGTERM, signal.SIGHUP)
_WRONG_USAGE = 2
_POLL_SECONDS = 0.2
_LONGEST_PAUSE_SECONDS = 30.0


class WorkerProcess:
    """`expensecheck worker` as a child process with exactly the given settings."""

    def __init__(self, settings: Settings, *, grace_seconds: float) -> None:
        self._environment = os.environ | dict(_as_environment(settings))
        self._grace_seconds = grace_seconds

    def __enter__(self) -> Self:
        self.start()
        return self

    def __exit__(self, *_: object) -> None:
        self._process.terminate()
        try:
            self._process.wait(self._grace_seconds)
        except subprocess.TimeoutExpired:
            pass  # Its claims are taken up again when their leases expire.
        finally:
            self._process.kill()
            self._process.wait()

    def poll(self) -> int | None:
        """None while it runs. Raises if it refused its settings, which no restart would mend."""
        status = self._process.poll()
        if status == _WRONG_USAGE:
            raise UsageError("The worker cannot run with these settings.")
        return status

    def start(self) -> None:
        self._process = subprocess.Popen(
            # Without -P, a `tasks.py` in the current directory would be imported in place of ours.
            [sys.executable, "-P", "-m", "worker", "worker"],
            env=self._environment,
            stdin=subprocess.DEVNULL,
            stdout=sys.stderr,
            # Ctrl-C reaches only us, so that the worker stops first and Redis after it.
            start_new_session=True,
        )
        log.info("up.worker_started", pid=self._process.pid)


def supervise(worker: WorkerProcess, redis: LocalRedis | None) -> NoReturn:
    """Start again whichever process dies, pausing longer each time if it keeps dying."""
    pause, started = 0.5, time.monotonic()
    while True:
        time.sleep(_POLL_SECONDS)
        if redis and not redis.running:
            log.error("up.redis_died")
            redis.start()
        if (status := worker.poll()) is None:
            continue
        was_steady = time.monotonic() - started > _LONGEST_PAUSE_SECONDS
        pause = 1.0 if was_steady else min(2 * pause, _LONGEST_PAUSE_SECONDS)
        log.error("up.worker_died", status=status, restart_in_seconds=pause)
        time.sleep(pause)
        worker.start()
        started = time.monotonic()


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
    return settings.model_copy(update={"redis_url": SecretStr(redis.url)})


def _as_environment(settings: Settings) -> Iterator[tuple[str, str]]:
    for name, value in settings.model_dump(mode="json", exclude_none=True).items():
        if isinstance(secret := getattr(settings, name), SecretStr):
            value = secret.get_secret_value()
        yield f"{PREFIX}{name.upper()}", value if isinstance(value, str) else json.dumps(value)
