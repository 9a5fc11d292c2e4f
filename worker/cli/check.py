"""`check`: the service's pipeline in this process, with no Redis."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from pathlib import Path
from typing import Annotated, TypeVar

import typer

from adapters.formats import Document, identify, parse_claim
from policy.errors import CheckError, UsageError
from policy.result import Failure, Result
from policy.terms import Engagement
from tasks.pipeline import Pipeline
from worker.cli import inputs
from worker.cli.options import AsJson, ClaimFiles, Reader
from worker.cli.report import Report
from worker.cli.terminal import progress
from worker.settings import ReaderName, load_settings

Item = TypeVar("Item")
Outcome = TypeVar("Outcome")

_HOSTED = {ReaderName.OPENAI, ReaderName.ANTHROPIC}


def check(
    files: ClaimFiles,
    terms: Annotated[
        list[Path] | None,
        typer.Option(metavar="FILE", help="Engagements, in YAML or JSON. May be repeated."),
    ] = None,
    reader: Reader = None,
    as_json: AsJson = False,
) -> None:
    """Check claims here and now, with no Redis."""
    from monitoring.logs import configure_logging
    from worker.wiring import build_pipeline

    settings = load_settings(reader=reader)
    configure_logging(settings.log_level if settings.log_level != "info" else "warning")
    pipeline = build_pipeline(settings)
    checker = _Checker(pipeline, inputs.engagements(terms or (), pipeline.limits))
    at_once = settings.concurrency if settings.reader in _HOSTED else 1

    report = Report(as_json=as_json)
    with progress("Checking", beside_output=True) as advance:
        for outcome, place in _in_order(checker, inputs.documents(files, pipeline.limits), at_once):
            report.add(outcome, place)
            advance(1)
    report.finish()


class _Checker:
    def __init__(self, pipeline: Pipeline, engagements: Sequence[Engagement]) -> None:
        self._pipeline = pipeline
        self._only = engagements[0] if len(engagements) == 1 else None
        self._by_id: dict[str | None, Engagement] = {}
        for engagement in engagements:
            if self._by_id.setdefault(engagement.engagement_id, engagement) != engagement:
                raise UsageError(f"--terms gives engagement {engagement.engagement_id} twice.")

    def __call__(self, document: Document | Failure) -> tuple[Result | Failure, str]:
        if isinstance(document, Failure):
            return document, ""
        payload, place = document.payload, document.place
        try:
            return self._pipeline.check(payload, lambda name: self._terms(name, payload)), place
        except CheckError as error:
            identity = identify(payload, self._pipeline.limits)
            return Failure.of(error, identity.claim_id or place, identity.metadata), place

    def _terms(self, engagement_id: str | None, payload: bytes) -> Engagement | None:
        if engagement_id is not None:
            return self._by_id.get(engagement_id)
        if self._only and self._pipeline.inline_terms:
            has_its_own = parse_claim(payload, self._pipeline.limits).engagement is not None
            return None if has_its_own else self._only
        return self._only


def _in_order(
    work: Callable[[Item], Outcome], items: Iterable[Item], at_once: int
) -> Iterator[Outcome]:
    """Like `Executor.map`, but reads only a little ahead, so a large file is never in memory."""
    if at_once == 1:
        yield from map(work, items)
        return
    pool = ThreadPoolExecutor(at_once)
    pending: deque[Future[Outcome]] = deque()
    try:
        for item in items:
            pending.append(pool.submit(work, item))
            if len(pending) >= 4 * at_once:
                yield pending.popleft().result()
        yield from (future.result() for future in pending)
    finally:
        pool.shutdown(wait=False, cancel_futures=True)
