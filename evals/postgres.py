"""A throwaway PostgreSQL on loopback, for tests, benchmarks and the run of faults."""

import os
import shutil
import signal
import socket
import subprocess
import tempfile
import time
from contextlib import suppress
from itertools import count
from pathlib import Path
from typing import Self

import psycopg

from policy.errors import ExpenseCheckError
from policy.extras import from_extra

with from_extra("evals"):
    import psutil

_PATIENCE_SECONDS = 60


class LocalPostgres:
    def __init__(self) -> None:
        found = shutil.which("initdb") or max(
            Path("/usr/lib/postgresql").glob("*/bin/initdb"), default=None
        )
        if found is None:
            raise ExpenseCheckError("PostgreSQL is not installed: Debian's package is postgresql")
        self.programs = Path(found).resolve().parent
        self._user = "nobody" if os.geteuid() == 0 else None  # It refuses to run as root.
        self._numbers = count(1)

    def __enter__(self) -> Self:
        self.folder = Path(tempfile.mkdtemp(prefix="expensecheck-postgres-"))
        if self._user:
            shutil.chown(self.folder, self._user)
        with socket.create_server(("127.0.0.1", 0)) as probe:
            self.port = probe.getsockname()[1]
        if self._run("initdb", "--username=test", "--auth=trust", "-E", "UTF8", "--no-sync").wait():
            raise ExpenseCheckError("initdb failed")
        self.start()
        return self

    def __exit__(self, *_: object) -> None:
        self.kill()
        shutil.rmtree(self.folder)

    def url(self, database: str) -> str:
        return f"postgresql://test@127.0.0.1:{self.port}/{database}"

    def new_database(self) -> str:
        """Returns its URL."""
        name = f"archive{next(self._numbers)}"
        with psycopg.connect(self.url("postgres"), autocommit=True) as connection:
            connection.execute(f"CREATE DATABASE {name}".encode())
        return self.url(name)

    def start(self) -> None:
        self._process = self._run("postgres", "-h", "127.0.0.1", "-p", str(self.port), "-k", "")
        deadline = time.monotonic() + _PATIENCE_SECONDS
        while self._process.poll() is None and time.monotonic() < deadline:
            with suppress(psycopg.OperationalError), psycopg.connect(self.url("postgres")):
                return
            time.sleep(0.05)
        raise ExpenseCheckError("PostgreSQL did not start")

    def signal(self, number: int) -> list[psutil.Process]:
        """To the server and to each of its processes, which are returned."""
        if self._process.poll() is not None:
            return []
        server = psutil.Process(self._process.pid)
        server.suspend()  # Or it could start another process meanwhile.
        processes = [*server.children(), server]
        for process in processes:
            with suppress(psutil.NoSuchProcess):
                process.send_signal(number)
        return processes

    def kill(self) -> None:
        psutil.wait_procs(self.signal(signal.SIGKILL), timeout=3)
        self._process.wait()

    def _run(self, program: str, *arguments: str) -> subprocess.Popen[bytes]:
        return subprocess.Popen(
            [self.programs / program, "-D", self.folder, *arguments],
            user=self._user,
            cwd=self.folder,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
        )
