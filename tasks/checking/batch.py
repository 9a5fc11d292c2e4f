"""Checking a series of claims in one process. Each has the ones before it as its history."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from functools import partial

from adapters.formats import Document, Identity, identify
from policy.audit.history import LocalHistoryIndex
from policy.errors import CheckError
from policy.results.result import Failure, Result
from tasks.checking.pipeline import ClaimContext, FindTerms, Pipeline

Outcome = tuple[Result | Failure, str]
"""With the place that the claim came from."""


def check_all(
    pipeline: Pipeline, documents: Iterable[Document | Failure], terms: FindTerms, at_once: int = 1
) -> Iterator[Outcome]:
    """Outcomes in the order of the input. It is read only a little ahead of them."""
    return _in_order(_jobs(pipeline, documents, terms), at_once)


def _jobs(
    pipeline: Pipeline, documents: Iterable[Document | Failure], terms: FindTerms
) -> Iterator[Callable[[], Outcome]]:
    history = LocalHistoryIndex()
    for document in documents:
        if isinstance(document, Failure):
            yield partial(_unreadable, document)
            continue
        identity, context = identify(document.payload, pipeline.limits), ClaimContext()
        if identity.claim_id and identity.version:
            context = ClaimContext(history, history.file(identity.claim_id, identity.version))
        yield partial(_check, pipeline, document, identity, terms, context)


def _unreadable(failure: Failure) -> Outcome:
    return failure, ""


def _check(
    pipeline: Pipeline,
    document: Document,
    identity: Identity,
    terms: FindTerms,
    context: ClaimContext,
) -> Outcome:
    try:
        return pipeline.check(document.payload, terms, past=context), document.place
    except CheckError as error:
        claim_id = identity.claim_id or document.place
        return Failure.of(error, claim_id, identity.metadata), document.place


def _in_order(jobs: Iterable[Callable[[], Outcome]], at_once: int) -> Iterator[Outcome]:
    if at_once == 1:
        yield from (job() for job in jobs)
        return
    pool = ThreadPoolExecutor(at_once)
    pending: deque[Future[Outcome]] = deque()
    try:
        for job in jobs:
            pending.append(pool.submit(job))
            if len(pending) >= 4 * at_once:
                yield pending.popleft().result()
        yield from (future.result() for future in pending)
    finally:
        pool.shutdown(wait=False, cancel_futures=True)
