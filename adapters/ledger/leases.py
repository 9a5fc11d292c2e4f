"""A claim's way through a worker: dispatched, leased, then published, failed or left to wait."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass
from uuid import uuid4

from pydantic import TypeAdapter

from adapters.archive.records import LogEntry
from adapters.ledger import keys, revisions
from adapters.ledger.claims import answers_in, markings_in, review_fields
from adapters.ledger.options import Timing
from adapters.ledger.scripts import Argument, Scripts
from adapters.ledger.terms import parse_terms
from policy.errors import NotYetError, ProviderDownError
from policy.results.result import Cause, ExchangeRate, Failure, Result
from policy.review.answer import LineStatement
from policy.review.marks import Marking, Review
from policy.terms.engagement import Engagement

_BROKER_LIST = keys.BROKER_PREFIX + keys.QUEUE
_RATES: TypeAdapter[tuple[ExchangeRate, ...]] = TypeAdapter(tuple[ExchangeRate, ...])


@dataclass(frozen=True, slots=True)
class Dispatch:
    to_wake: list[str]
    lapsed: list[str]
    """Claims whose worker stopped renewing its lease. They are queued again."""


@dataclass(frozen=True, slots=True, eq=False)
class Lease:
    """The sole right to give a claim its next outcome, and what is needed to do so."""

    claim_id: str
    token: str
    fault: str
    cause: Cause
    waited_seconds: float
    payload: bytes
    """Empty if only the archive has it."""
    version: int
    revision: int
    crashes: int
    stored_terms: bytes
    terms_version: bytes
    stored_log: list[bytes]
    """Only its answers and marks."""
    stored_as_of: bytes
    stored_rates: bytes
    is_partly_archived: int
    """Redis has forgotten this claim before, so its earlier answers and rates are not here."""

    @property
    def as_of(self) -> str:
        """The last stream entry whose claim this run may see."""
        return self.stored_as_of.decode()

    @property
    def exchange_rates(self) -> tuple[ExchangeRate, ...]:
        """Those of the claim's latest result."""
        return _RATES.validate_json(self.stored_rates)

    @property
    def terms(self) -> Engagement | None:
        return parse_terms(self.stored_terms) if self.stored_terms else None

    @property
    def answers(self) -> list[LineStatement]:
        return answers_in(self._log())

    @property
    def markings(self) -> list[Marking]:
        return markings_in(self._log())

    def _log(self) -> list[LogEntry]:
        return [LogEntry.model_validate_json(entry) for entry in self.stored_log]


class Leases:
    """`publish`, `fail` and `park` return False, and do nothing, if the lease was superseded."""

    def __init__(self, scripts: Scripts, timing: Timing) -> None:
        self._scripts = scripts
        self._timing = timing

    def dispatch(self, window: int) -> Dispatch:
        """Choose claims until `window` wake-ups are on their way."""
        chosen, lapsed = self._scripts.run(
            "dispatch",
            window,
            self._timing.lease_seconds,
            self._timing.probe_seconds,
            _BROKER_LIST,
        )
        return Dispatch([each.decode() for each in chosen], [each.decode() for each in lapsed])

    def wake(self, messages: Iterable[str]) -> None:
        self._scripts.run("wake", _BROKER_LIST, *messages)

    def start(self, claim_id: str) -> Lease | None:
        token = uuid4().hex
        granted = self._scripts.run_grouped("start", claim_id, token, self._timing.lease_seconds)
        if granted is None:
            return None
        fault, cause, waited, *rest = granted
        return Lease(claim_id, token, fault.decode(), Cause(cause.decode()), float(waited), *rest)

    def renew(self, leases: Collection[Lease]) -> None:
        pairs = (each for lease in leases for each in (lease.claim_id, lease.token))
        self._scripts.run("renew", self._timing.lease_seconds, *pairs)

    def release(self, leases: Collection[Lease]) -> None:
        self._scripts.run_each("release", [(lease.claim_id, lease.token) for lease in leases])

    def publish(self, lease: Lease, result: Result, markings: Iterable[Marking] = ()) -> bool:
        """Only a finished claim can be marked, so `markings` cannot change under a lease."""
        review = Review.of(result, markings)
        filing = (result.revision, result.client or "", *review_fields(review))
        rates = _RATES.dump_json(result.exchange_rates)
        stored = (rates, revisions.summary(result), result.model_dump_json())
        return self._conclude("publish", lease, *filing, *stored)

    def fail(self, lease: Lease, failure: Failure, reply: str | None = None) -> bool:
        kept = (reply or "").encode(errors="replace")
        return self._conclude("fail", lease, failure.error.code, failure.model_dump_json(), kept)

    def park(self, lease: Lease, why: NotYetError) -> bool:
        retry_after = why.retry_after if isinstance(why, ProviderDownError) else ""
        return self._conclude(
            "park", lease, why.reason, why.message, self._timing.probe_seconds, retry_after
        )

    def _conclude(self, script: str, lease: Lease, *outcome: Argument) -> bool:
        held = (lease.claim_id, lease.token, lease.terms_version)
        return bool(self._scripts.run_grouped(script, *held, *outcome))
