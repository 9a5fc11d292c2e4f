"""Worker processes, started again when they die, as an orchestrator would."""

import os
import signal
import subprocess
import sys
from collections.abc import Mapping
from pathlib import Path

from worker.settings import PREFIX

_WORKERS = 2


class Worker:
    """Its name is also its API key, which tells the provider who is calling."""

    def __init__(self, name: str, folder: Path, settings: Mapping[str, object]) -> None:
        self.name = name
        self._log = folder / f"{name}.log"
        self._told_to_end = False
        inherited = {k: v for k, v in os.environ.items() if not k.upper().startswith(PREFIX)}
        own = {f"{PREFIX}{k.upper()}": str(v) for k, v in {**settings, "api_key": name}.items()}
        with self._log.open("wb") as log:
            self._process = subprocess.Popen(
                [sys.executable, "-m", "worker", "worker"],
                env=inherited | own,
                cwd=folder,  # Away from any `.env` file.
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
            )

    @property
    def alive(self) -> bool:
        return self._process.poll() is None

    @property
    def died_unprovoked(self) -> bool:
        """A worker may refuse to start while Redis is down. Once ready, it must carry on."""
        return not (self.alive or self._told_to_end) and b"worker.ready" in self._log.read_bytes()

    def send(self, number: signal.Signals) -> None:
        self._told_to_end |= number in (signal.SIGKILL, signal.SIGTERM)
        self._process.send_signal(number)

    def end(self) -> None:
        self.send(signal.SIGKILL)
        self._process.wait()


class Fleet:
    def __init__(self, folder: Path, settings: Mapping[str, object]) -> None:
        self._folder = folder
        self._settings = settings
        self.started: dict[str, Worker] = {}
        self.current: list[Worker] = []

    def replenish(self) -> None:
        self.current = [worker for worker in self.current if worker.alive]
        while len(self.current) < _WORKERS:
            name = f"worker-{len(self.started) + 1}"
            self.started[name] = Worker(name, self._folder, self._settings)
            self.current.append(self.started[name])

    def end(self) -> None:
        for worker in self.current:
            worker.end()
