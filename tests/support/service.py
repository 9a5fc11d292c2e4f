"""Real worker processes, and ways to watch what they publish."""

import json
import os
import signal
import subprocess
import sys
import time

from adapters.ledger import State, keys
from tests.support.claims import payload


def eventually(condition, timeout=60):
    """The condition's first truthy value. The timeout only ends a failing test."""
    deadline = time.monotonic() + timeout
    while not (value := condition()):
        assert time.monotonic() < deadline, "the condition never held"
        time.sleep(0.05)
    return value


def environment(**settings):
    """This process's environment with only the given settings."""
    inherited = {k: v for k, v in os.environ.items() if not k.startswith("EXPENSECHECK_")}
    return inherited | {f"EXPENSECHECK_{k.upper()}": str(v) for k, v in settings.items()}


def hosted(provider, reader="openai", **settings):
    """Settings for a worker that reads through the scripted provider."""
    return {
        "reader": reader,
        "base_url": provider.base_url(reader),
        "api_key": "sk-test",
    } | settings


class Worker:
    def __init__(self, log_path, settings):
        self.log_path = log_path
        with log_path.open("wb") as log:
            self.process = subprocess.Popen(
                [sys.executable, "-m", "worker", "worker"],
                env=environment(**settings),
                cwd=log_path.parent,
                stdout=log,
                stderr=log,
            )

    def ready(self):
        eventually(lambda: self.events("worker.ready") or not self.alive)
        assert self.events("worker.ready"), self.log_path.read_text()
        return self

    @property
    def alive(self):
        return self.process.poll() is None

    def events(self, name):
        lines = self.log_path.read_text().split("\n")[:-1]
        return [json.loads(line) for line in lines if f'"event": "{name}"' in line]

    def signal(self, number):
        self.process.send_signal(number)

    def kill(self):
        self.signal(signal.SIGKILL)
        self.process.wait()


def enqueue(store, *claims):
    """Send claims as any Redis client would."""
    pipeline = store.redis.pipeline()
    for claim in claims:
        pipeline.xadd(keys.CLAIMS, {"claim": claim if isinstance(claim, bytes) else payload(claim)})
    pipeline.execute()


def results(store):
    return [json.loads(fields[b"result"]) for _, fields in store.redis.xrange(keys.RESULTS)]


def failures(store):
    return [json.loads(fields[b"error"]) for _, fields in store.redis.xrange(keys.FAILED)]


def until(store, **wanted):
    """Wait for so many claims in each state, as in `until(store, done=2, waiting=1)`."""
    eventually(lambda: all(store.claims.counts()[State(s)] == n for s, n in wanted.items()))
