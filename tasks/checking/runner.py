"""One run of one claim in the service. Every run ends in a result, a failure or a wait."""

import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress

import structlog
from redis import RedisError
from tenacity import Retrying, retry_if_exception_type, stop_after_delay, wait_random_exponential

from adapters.archive.records import ArchiveError
from adapters.formats import identify
from adapters.ledger import Store
from adapters.ledger.history import order_of
from adapters.ledger.leases import Lease
from monitoring import metrics
from monitoring.metrics import RunOutcome
from policy.errors import CheckError, ErrorCode, NotYetError, WaitReason
from policy.results.result import Failure, Result
from tasks.checking.history import CaughtUpHistoryIndex, HistoryBehindError
from tasks.checking.pipeline import ClaimContext, Pipeline
from tasks.versions import ClaimVersions

log = structlog.get_logger()

# After two crashes a claim runs as the only suspect (see prelude.lua), so three more are its own.
_MOST_CRASHES = 5
_INTERRUPTIONS = (RedisError, HistoryBehindError, ArchiveError)


class Runner:
    def __init__(self, store: Store, pipeline: Pipeline, *, longest_run_seconds: float) -> None:
        self._store = store
        self._pipeline = pipeline
        self._longest_run_seconds = longest_run_seconds
        self._held_since: dict[Lease, float] = {}
        self._through_outages = Retrying(
            retry=retry_if_exception_type(RedisError),
            wait=wait_random_exponential(multiplier=0.1, max=2),
            stop=stop_after_delay(store.timing.lease_seconds),
            reraise=True,
        )

    def run(self, claim_id: str) -> None:
        with structlog.contextvars.bound_contextvars(claim_id=claim_id):
            try:
                if lease := self._store.leases.start(claim_id):
                    with self._holding(lease):
                        self._conclude(lease, self._check(lease))
            except _INTERRUPTIONS as error:
                _report(RunOutcome.INTERRUPTED, error=type(error).__name__)

    def hand_back(self) -> int:
        """Give up the leases still held, so that other workers need not wait for them to lapse."""
        held = list(self._held_since.copy())
        self._store.leases.release(held)
        return len(held)

    def renew_leases(self) -> None:
        """A run that has hung is no longer renewed, so that another worker takes the claim."""
        oldest = time.monotonic() - self._longest_run_seconds
        if live := [lease for lease, since in self._held_since.copy().items() if since > oldest]:
            self._store.leases.renew(live)

    @contextmanager
    def _holding(self, lease: Lease) -> Iterator[None]:
        self._held_since[lease] = time.monotonic()
        metrics.QUEUE_SECONDS.observe(lease.waited_seconds)
        try:
            yield
        except _INTERRUPTIONS:
            # Handing the claim back spares it the crash that a lapsed lease would count as.
            with suppress(RedisError):
                self._through_outages(self._store.leases.release, [lease])
            raise
        finally:
            del self._held_since[lease]

    def _check(self, lease: Lease) -> Result | CheckError:
        if lease.fault:
            return CheckError(ErrorCode.MALFORMED, lease.fault)
        if lease.crashes >= _MOST_CRASHES:
            message = f"a worker was lost {lease.crashes} times while checking this claim"
            return CheckError(ErrorCode.WORKER_LOST, message)
        try:
            result = self._pipeline.check(
                self._payload(lease),
                lambda _: lease.terms,
                past=self._context(lease),
                revision=lease.revision,
                cause=lease.cause,
            )
            return self._with_what_it_replaced(result, lease)
        except CheckError as error:
            return error
        except ArchiveError as error:
            log.warning("archive.unavailable", cause=str(error))
            return NotYetError(WaitReason.ARCHIVE, "it goes on when the archive answers again")
        except (RedisError, HistoryBehindError):
            raise
        except Exception as error:
            log.exception("claim.crashed")
            message = f"the check stopped on {type(error).__name__}; the worker's log has the trace"
            return CheckError(ErrorCode.INTERNAL_ERROR, message)

    def _with_what_it_replaced(self, result: Result, lease: Lease) -> Result:
        notes: list[str] = []
        if lease.version > 1:
            versions = ClaimVersions(self._store, self._pipeline.limits, lease.claim_id)
            notes += versions.notes_on(lease.version)
        last = self._store.claims.result_at(lease.claim_id, lease.revision - 1)
        if last and last.provenance.terms_sha256 != result.provenance.terms_sha256:
            notes.append(_under_other_terms(last, result))
        return result.model_copy(update={"warnings": (*notes, *result.warnings)})

    def _context(self, lease: Lease) -> ClaimContext:
        history = CaughtUpHistoryIndex(self._store, self._pipeline.limits, lease.as_of)
        answers, rates = lease.answers, lease.exchange_rates
        if lease.is_partly_archived:
            answers = self._store.claims.answers(lease.claim_id)
            last = self._store.claims.result_at(lease.claim_id, lease.revision - 1)
            rates = last.exchange_rates if last else ()
        return ClaimContext(history, order_of(lease.as_of), answers, rates)

    def _payload(self, lease: Lease) -> bytes:
        if lease.payload or not lease.is_partly_archived:
            return lease.payload
        return self._store.claims.payload(lease.claim_id, lease.version) or b""

    def _conclude(self, lease: Lease, outcome: Result | CheckError) -> None:
        if isinstance(outcome, Result):
            recorded = self._publish(lease, outcome)
        elif isinstance(outcome, NotYetError):
            recorded = self._park(lease, outcome)
        else:
            recorded = self._fail(lease, outcome)
        if not recorded:
            _report(RunOutcome.SUPERSEDED)

    def _publish(self, lease: Lease, result: Result) -> bool:
        checked = self._seconds_held(lease)
        claims = self._store.claims
        markings = claims.markings(lease.claim_id) if lease.is_partly_archived else lease.markings
        if not self._store.leases.publish(lease, result, markings):
            return False
        seconds = self._seconds_held(lease)
        metrics.CHECK_SECONDS.observe(checked)
        metrics.STAGES["publish"].observe(seconds - checked)
        metrics.CLAIM_SECONDS.observe(lease.waited_seconds + seconds)
        metrics.count_result(result)
        _report(
            RunOutcome.DONE,
            seconds=round(seconds, 4),
            revision=result.revision,
            recommendation=result.recommendation,
        )
        return True

    def _park(self, lease: Lease, why: NotYetError) -> bool:
        if parked := self._store.leases.park(lease, why):
            _report(RunOutcome.WAITING, reason=why.reason)
        return parked

    def _fail(self, lease: Lease, error: CheckError) -> bool:
        metadata = {}
        with suppress(ArchiveError):  # A failure without its metadata is better than none.
            metadata = identify(self._payload(lease), self._pipeline.limits).metadata
        failure = Failure.of(error, lease.claim_id, metadata)
        if failed := self._store.leases.fail(lease, failure, error.reply):
            metrics.series(metrics.FAILURES, error.code).inc()
            _report(RunOutcome.FAILED, code=error.code)
        return failed

    def _seconds_held(self, lease: Lease) -> float:
        return time.monotonic() - self._held_since[lease]


def _under_other_terms(last: Result, result: Result) -> str:
    was, now = last.provenance.terms_version, result.provenance.terms_version
    named = f": {now}, in place of {was}" if was and now and was != now else ""
    return f"This revision was made under other terms than revision {last.revision}{named}."


def _report(outcome: RunOutcome, **facts: object) -> None:
    metrics.series(metrics.RUNS, outcome).inc()
    log.info(f"claim.{outcome}", **facts)
