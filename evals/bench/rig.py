"""A real Redis and real workers to measure, and claims to feed them."""

import json
import os
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from functools import cache
from itertools import cycle, islice
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any
from uuid import uuid4

from adapters.archive.records import BEGINNING
from adapters.ledger import Store, connect, keys
from adapters.redis.server import LocalRedis
from evals.corpus import generate
from worker.settings import PREFIX

_PATIENCE_SECONDS = 900


@cache
def _corpus() -> list[dict[str, Any]]:
    return [json.loads(example.text) for example in generate(620, 0)]


def claims(count: int) -> Iterator[bytes]:
    """Generated claims with their terms inline. No two share an id or a saved reply."""
    for claim in islice(cycle(_corpus()), count):
        name = uuid4().hex[:12]
        first, *rest = claim["lines"]
        lines = [first | {"description": f"{first['description']}, ref X{name}"}, *rest]
        yield json.dumps(claim | {"claim_id": name, "lines": lines}).encode()


def wait_until(condition: Callable[[], object]) -> None:
    deadline = time.monotonic() + _PATIENCE_SECONDS
    while not condition():
        if time.monotonic() > deadline:
            raise TimeoutError("the benchmark has stalled")
        time.sleep(0.02)


@dataclass(frozen=True, slots=True)
class BenchRig:
    url: str
    store: Store
    directory: Path

    def published(self) -> int:
        return self.store.redis.xlen(keys.RESULTS)

    def is_archived(self) -> bool:
        """Whether the lasting archive has committed every change so far."""
        changes = self.store.journal.after(BEGINNING, 0)
        return changes.binding.committed >= changes.end

    def new_archive(self) -> str:
        """The URL of an empty one."""
        return f"sqlite:///{self.directory / uuid4().hex}.sqlite"

    def empty(self) -> None:
        self.store.redis.flushall()
        self.store.prepare()

    @contextmanager
    def without_fsync(self) -> Iterator[None]:
        """For filling the store before a measurement, never for the measurement."""
        redis = self.store.redis
        redis.config_set("appendfsync", "no")
        yield
        redis.config_set("appendfsync", "always")
        wait_until(lambda: not redis.info("persistence")["aof_rewrite_in_progress"])

    @contextmanager
    def started(
        self, *module: str, **settings: object
    ) -> Iterator[tuple[subprocess.Popen[bytes], Path]]:
        """Run a module until the block ends. Gives its process and its log."""
        usual = {"redis_url": self.url, "metrics_port": 0, "web_metrics_port": 0}
        environment = {k: v for k, v in os.environ.items() if not k.startswith(PREFIX)}
        environment |= {f"{PREFIX}{k.upper()}": str(v) for k, v in (usual | settings).items()}
        log = self.directory / f"{uuid4().hex}.log"
        with ExitStack() as stack:
            output = stack.enter_context(log.open("wb"))
            command = [sys.executable, "-m", *module]
            child = stack.enter_context(
                subprocess.Popen(
                    command, env=environment, cwd=self.directory, stdout=output, stderr=output
                )
            )
            stack.callback(child.kill)
            yield child, log

    @contextmanager
    def process(self, *module: str, **settings: object) -> Iterator[int]:
        """The same from when it logs `worker.ready`, and is ready to archive. Gives its pid."""
        last = b"archiving.ready" if "database_url" in settings else b"worker.ready"
        with self.started(*module, **settings) as (child, log):
            wait_until(lambda: last in log.read_bytes() or child.poll() is not None)
            if child.poll() is not None:
                raise RuntimeError(log.read_text())
            yield child.pid

    @contextmanager
    def worker(self, **settings: object) -> Iterator[int]:
        with self.process("worker", "worker", **settings) as pid:
            yield pid


@contextmanager
def rig() -> Iterator[BenchRig]:
    with TemporaryDirectory() as name, LocalRedis(Path(name) / "redis") as server:
        store = Store(connect(server.url))
        store.prepare()
        yield BenchRig(server.url, store, Path(name))
