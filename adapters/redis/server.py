"""A durable Redis of our own, on loopback, for machines where none is configured."""

import os
import secrets
import socket
import subprocess
import time
from pathlib import Path
from typing import BinaryIO, Self
from urllib.parse import urlsplit

from redis import Redis, RedisError
from redis.backoff import NoBackoff
from redis.retry import Retry

from adapters.lifeline import Lifeline
from adapters.programs import program
from policy.errors import ExpenseCheckError

_HOST = "127.0.0.1"
_PACKAGE = "redis-server>=7"
_PATIENCE_SECONDS = 120
_CONFIGURATION = """\
bind {host}
port {port}
requirepass {password}
pidfile redis.pid
appendonly yes
appendfsync always
# A snapshot would keep the bytes of stream entries that have been erased.
aof-use-rdb-preamble no
save ""
maxmemory-policy noeviction
"""


class LocalRedis:
    """A `redis-server` process whose data, port and password are kept in `directory`."""

    url: str
    """Where it listens, password included. Set by `start`."""

    def __init__(self, directory: Path, *extra_args: str) -> None:
        self._directory = directory
        self._extra_args = extra_args
        self._process: subprocess.Popen[bytes] | None = None
        self.lifeline: Lifeline | None = None
        """Redis stops once we have gone, and so has each process that is passed this."""

    def __enter__(self) -> Self:
        self.start()
        return self

    def __exit__(self, *_: object) -> None:
        self.stop()

    @staticmethod
    def saved_url(directory: Path) -> str | None:
        """The URL of the Redis that last ran in `directory`. It may have stopped since."""
        try:
            return (directory / "url").read_text().strip() or None
        except (FileNotFoundError, NotADirectoryError):
            return None

    @property
    def pid(self) -> int:
        if self._process is None:
            raise ExpenseCheckError("Redis has not been started.")
        return self._process.pid

    @property
    def running(self) -> bool:
        return self._process is not None and self._process.poll() is None

    def start(self) -> None:
        """Return once Redis has loaded its data and answers."""
        executable = program("redis-server", _PACKAGE)
        try:
            self._launch(executable)
        except OSError as error:
            raise ExpenseCheckError(f"Redis cannot start in {self._directory}: {error}") from None
        try:
            self._wait_until_ready()
        except BaseException:
            self.kill()
            raise

    def stop(self) -> None:
        if self._process is None:
            return
        self._process.terminate()
        try:
            self._process.wait(timeout=10)
        except subprocess.TimeoutExpired:
            pass  # Every acknowledged write is on disk already, so killing it loses nothing.
        finally:
            self.kill()
            if self.lifeline:
                self.lifeline.close()
                self.lifeline = None

    def kill(self) -> None:
        if self._process is not None:
            self._process.kill()
            self._process.wait()
        if self.lifeline:
            self.lifeline.untie()

    def _launch(self, executable: Path) -> None:
        self._directory.mkdir(mode=0o700, parents=True, exist_ok=True)
        with self._lock() as lock, (self._directory / "redis.log").open("ab") as log:
            self._configure()
            self._process = subprocess.Popen(
                [executable, "redis.conf", *self._extra_args],
                cwd=self._directory,
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
                # Redis itself holds the lock, so the data stays guarded even if we are killed.
                pass_fds=[lock.fileno()],
                # Ctrl-C must not reach Redis while workers are still finishing their claims.
                start_new_session=True,
            )
        self.lifeline = self.lifeline or Lifeline()
        self.lifeline.tie(self._process.pid)

    def _lock(self) -> BinaryIO:
        import fcntl  # Absent on Windows, where everything but a local Redis still works.

        lock = (self._directory / "lock").open("wb")
        try:
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            lock.close()
            pid_file = self._directory / "redis.pid"
            holder = f" (process {pid_file.read_text().strip()})" if pid_file.exists() else ""
            raise ExpenseCheckError(
                f"A Redis{holder} is already running in {self._directory}. Stop it or the "
                "`expensecheck up` that started it, or set another EXPENSECHECK_DATA_DIR."
            ) from None
        return lock

    def _configure(self) -> None:
        saved = urlsplit(self.saved_url(self._directory) or "")
        password = saved.password or secrets.token_hex(24)
        port = _free_port(preferred=saved.port or 0)
        self.url = f"redis://:{password}@{_HOST}:{port}/0"
        configuration = _CONFIGURATION.format(host=_HOST, port=port, password=password)
        _write_private(self._directory / "redis.conf", configuration)
        _write_private(self._directory / "url", f"{self.url}\n")

    def _wait_until_ready(self) -> None:
        deadline = time.monotonic() + _PATIENCE_SECONDS
        with Redis.from_url(self.url, socket_timeout=2, retry=Retry(NoBackoff(), 0)) as client:
            while self.running and time.monotonic() < deadline:
                try:
                    client.ping()
                except RedisError:
                    time.sleep(0.02)
                else:
                    return
        log = self._directory / "redis.log"
        last_words = " ".join(log.read_text(errors="replace").splitlines()[-3:])
        raise ExpenseCheckError(f"Redis did not start. {log} ends with: {last_words}")


def _free_port(preferred: int) -> int:
    with socket.socket() as probe:
        probe.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        try:
            probe.bind((_HOST, preferred))
        except OSError:
            probe.bind((_HOST, 0))
        return int(probe.getsockname()[1])


def _write_private(path: Path, text: str) -> None:
    draft = path.with_suffix(".new")
    with os.fdopen(os.open(draft, os.O_WRONLY | os.O_CREAT | os.O_TRUNC, 0o600), "w") as file:
        file.write(text)
    draft.replace(path)
