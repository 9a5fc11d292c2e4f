"""The ways to check a month that is written to a folder. Each gives every claim's findings."""

import json
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from pathlib import Path
from random import Random
from typing import Any

from adapters.formats import Document
from adapters.ledger import keys
from adapters.receipts import ReceiptLimits
from adapters.receipts.files import ReceiptFile
from evals.bench.rig import BenchRig, rig, wait_until
from evals.month.generator import REFERENCE_FILES, TERMS_FILE, Month
from evals.month.scoring import Findings
from policy.results.result import Cause, Failure, Result
from policy.rules.given_terms import GivenTerms
from policy.terms.engagement import Engagement
from tasks.checking.batch import check_all
from tasks.replay import replay
from tasks.status import wait_for
from tasks.terms import register_terms
from worker.settings import ReaderName, Settings
from worker.wiring import build_pipeline, local_receipts

_END_MARK = "END-OF-MONTH"
_PATIENCE_SECONDS = 600


class RunError(Exception):
    """A claim has no result to compare."""


def in_process(month: Month, folder: Path) -> Findings:
    # Not validated, so that it takes nothing from the environment: the workers do not either.
    settings = Settings.model_construct(**_settings(folder))
    receipts = local_receipts(settings)
    for file in _receipts(month, folder):
        receipts.keep(file)
    pipeline = replace(build_pipeline(settings), read_receipt=receipts.reading)
    documents = (Document("claims.jsonl", payload) for payload in month.submissions)
    outcomes = check_all(pipeline, documents, GivenTerms(_engagements(month)))
    return _findings(outcome for outcome, _ in outcomes)


@contextmanager
def service(month: Month, folder: Path, workers: int) -> Iterator[BenchRig]:
    """A new Redis with the month's terms and receipts, and workers that are ready."""
    with rig() as bench, ExitStack() as running:
        register_terms(bench.store, _engagements(month))
        for file in _receipts(month, folder):
            bench.store.receipts.keep(file)
        for _ in range(workers):
            running.enter_context(bench.worker(**_settings(folder)))
        yield bench


def sent(month: Month, bench: BenchRig) -> Findings:
    redis = bench.store.redis
    for payload in month.submissions:
        redis.xadd(keys.CLAIMS, {"claim": payload})
    # Entries are admitted in order, so no resubmission is still unseen once this one has a record.
    redis.xadd(keys.CLAIMS, {"claim": json.dumps({"claim_id": _END_MARK})})
    wait_until(lambda: bench.store.claims.get(_END_MARK))
    return _findings(_outcomes(month, bench, Cause.SUBMITTED))


def replayed(month: Month, bench: BenchRig, random: Random) -> Findings:
    for claim_id in random.sample(month.claim_ids, len(month.claim_ids)):
        replay(bench.store, claim_id, force=True)
    return _findings(_outcomes(month, bench, Cause.REPLAYED))


def _outcomes(month: Month, bench: BenchRig, cause: Cause) -> Iterator[Result | Failure]:
    for record in wait_for(bench.store, month.claim_ids, _PATIENCE_SECONDS):
        outcome = record.result or record.failure
        if outcome is None or (isinstance(outcome, Result) and outcome.cause is not cause):
            raise RunError(f"{record.claim_id} is {record.state}, with no {cause} result")
        yield outcome


def _findings(outcomes: Iterable[Result | Failure]) -> Findings:
    findings = {}
    for outcome in outcomes:
        if isinstance(outcome, Failure):
            error = outcome.error
            raise RunError(f"{outcome.claim_id} failed at {error.path}: {error.message}")
        findings[outcome.claim_id] = outcome.findings
    return findings


def _settings(folder: Path) -> dict[str, Any]:
    paths = {setting: folder.resolve() / name for setting, name in REFERENCE_FILES.items()}
    return {"reader": ReaderName.COLUMNS, **paths}


def _engagements(month: Month) -> list[Engagement]:
    return [Engagement.model_validate(each) for each in json.loads(month.files[TERMS_FILE])]


def _receipts(month: Month, folder: Path) -> Iterator[ReceiptFile]:
    return (ReceiptFile.at(path, ReceiptLimits()) for path in month.receipts_in(folder))
