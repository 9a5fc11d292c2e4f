"""Puts examples through the product's own pipeline."""

import threading
import time
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor

from evals.corpus import GeneratedClaim
from evals.scoring.probe import InjectionPlace, injected
from evals.scoring.runs import Record
from policy.errors import CheckError, NotYetError
from policy.results.result import Failure, Result
from tasks.checking.pipeline import Pipeline


def check(
    pipeline: Pipeline, example: GeneratedClaim, probe: InjectionPlace | None = None
) -> Record:
    """Raises `NotYetError`: a spent budget or an outage says nothing about the reader."""
    payload = (injected(example, probe) if probe else example.text).encode()
    outcome: Result | Failure
    started = time.perf_counter()
    try:
        outcome = pipeline.check(payload, lambda _: example.terms)
    except NotYetError:
        raise
    except CheckError as error:
        outcome = Failure.of(error, example.claim_id)
    seconds = round(time.perf_counter() - started, 6)
    return Record(claim_id=example.claim_id, probe=probe, seconds=seconds, outcome=outcome)


def check_all(
    pipeline: Pipeline,
    examples: Iterable[GeneratedClaim],
    keep: Callable[[Record], None],
    *,
    probe: InjectionPlace | None = None,
    at_once: int = 1,
) -> None:
    """Starts no claim after an error or an interrupt, but keeps those in flight: they are paid."""
    stopped, keeping = threading.Event(), threading.Lock()

    def work(example: GeneratedClaim) -> None:
        if stopped.is_set():
            return
        try:
            record = check(pipeline, example, probe)
            with keeping:
                keep(record)
        except Exception:
            stopped.set()
            raise

    with ThreadPoolExecutor(at_once) as pool:
        try:
            list(pool.map(work, examples))
        finally:
            stopped.set()
