"""One run: a wave of claims for each fault, then the audit."""

import time
from collections.abc import Callable
from contextlib import closing
from dataclasses import dataclass, replace
from pathlib import Path
from random import Random

from adapters.archive.database import Database
from adapters.archive.records import ArchiveError
from adapters.ledger import State, keys
from evals.chaos import audit
from evals.chaos.faults import Fault, schedule
from evals.chaos.rig import LEASE_SECONDS, ChaosRig, StalledError, assembled
from evals.chaos.workload import POISON, stays

_BUDGET_SHARE = 0.4
# Kept back so that the last fault, too, has claims to recover on.
_SPARE_WAVES = 2


@dataclass(frozen=True, slots=True)
class Strike:
    fault: str
    recovery_seconds: float
    """From lifting the fault until every worker had called the provider again."""


@dataclass(frozen=True, slots=True)
class ChaosReport:
    seconds: float
    strikes: list[Strike]
    results: int
    failures: int
    repeats_sent: int
    sends_refused: int
    workers_started: int
    budget: int
    calls_by_day: list[int]
    spoilt_calls: int
    poison_calls: int
    repeat_calls: int
    """Good answers beyond the first for a claim: what the faults made the service buy again."""
    breaches: list[str]


def run(
    folder: Path, *, claims: int, faults: int, seed: int, on_strike: Callable[[Strike], object]
) -> ChaosReport:
    """`claims` counts the poison claim. Redis's data and the logs are left in `folder`."""
    started, random = time.monotonic(), Random(seed)
    *sound, last = stays(claims, random)
    poison = replace(last, claim_id=POISON)
    budget = round(claims * _BUDGET_SHARE)
    plan = schedule(faults, random)
    strikes: list[Strike] = []
    breaches: list[str] = []
    waves = faults + _SPARE_WAVES
    with assembled(folder, sound, poison, waves=waves, budget=budget, random=random) as rig:
        try:
            rig.wait_for_every_worker()
            for fault in plan:
                strikes.append(_strike(rig, fault))
                on_strike(strikes[-1])
            _drain(rig, claims)
        except StalledError as error:
            breaches.append(f"stalled after {len(strikes)} faults: {error}")
        workers = rig.fleet.started.values()
        breaches += (f"{each.name} died unprovoked" for each in workers if each.died_unprovoked)
        rig.fleet.end()
        results, failures = audit.published(rig.store.redis)
        try:
            with closing(Database(rig.database_url)) as database, database.reading() as archive:
                breaches += audit.archive_breaches(archive, results, failures)
        except ArchiveError as error:
            breaches.append(str(error))

    calls_by_day = list(rig.model.calls.values())
    return ChaosReport(
        seconds=time.monotonic() - started,
        strikes=strikes,
        results=len(results),
        failures=len(failures),
        repeats_sent=rig.producer.repeats,
        sends_refused=rig.producer.refusals,
        workers_started=len(workers),
        budget=budget,
        calls_by_day=calls_by_day,
        spoilt_calls=rig.model.spoilt,
        poison_calls=rig.model.poisonings,
        repeat_calls=rig.model.answers.total() - len(rig.model.answers),
        breaches=[
            *breaches,
            *audit.delivery_breaches(sound, results, failures),
            *audit.budget_breaches(calls_by_day, budget),
        ],
    )


def _strike(rig: ChaosRig, fault: Fault) -> Strike:
    rig.producer.release_wave()
    rig.hold(rig.random.uniform(0.3, 1.5))
    fault(rig)
    lifted = time.monotonic()
    rig.wait_for_every_worker()
    strike = Strike(fault.__name__.replace("_", " "), time.monotonic() - lifted)
    rig.wait_for("the producer to send its wave", lambda: not rig.producer.is_behind)
    return strike


def _drain(rig: ChaosRig, claims: int) -> None:
    def finished() -> int:
        return rig.count(State.DONE, State.FAILED)

    rig.producer.release_all()
    while (so_far := finished()) < claims:
        rig.wait_for("another claim to finish", lambda: finished() > so_far)
    # A late second publication would come from a lease that has yet to lapse.
    rig.hold(LEASE_SECONDS + 1)
    rig.wait_for(
        "Redis to forget every finished claim",
        lambda: not rig.store.redis.exists(keys.place("done"), keys.place("review")),
    )
    rig.wait_for("the archive to catch up", lambda: not rig.store.redis.xlen(keys.JOURNAL))
