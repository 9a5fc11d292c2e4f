"""The service's latest results, and the claims that have none, as a workbook or a CSV file."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import BinaryIO

from adapters.exports import write_report, write_workbook
from adapters.exports.listings import Unfinished
from adapters.ledger import ClaimFilter, ClaimRecord, State, Store
from policy.results.result import Failure, Result
from policy.text import counted
from tasks.status import find_claims

_WITHOUT_RESULT = (State.QUEUED, State.RUNNING, State.WAITING, State.FAILED)


def export_file(
    store: Store,
    wanted: ClaimFilter,
    path: Path,
    *,
    needs_review: bool,
    advance: Callable[[int], None] = lambda _: None,
) -> Counter[str]:
    """Returns how many `results` and `failures` were written, and how many were `unfinished`."""
    tally = Counter(results=0, failures=0, unfinished=0)
    wanted = replace(wanted, needs_review=needs_review or None)
    outcomes = _outcomes(_records(store, wanted), tally, advance)
    write_report(outcomes, path, list(_about_the_unplaced(store, wanted)))
    return tally


def export_workbook(
    store: Store, stream: BinaryIO, wanted: ClaimFilter, remarks: Sequence[str] = ()
) -> None:
    outcomes = _outcomes(_records(store, wanted), Counter())
    write_workbook(outcomes, stream, [*remarks, *_about_the_unplaced(store, wanted)])


def _records(store: Store, wanted: ClaimFilter) -> Iterator[ClaimRecord]:
    """Claims with no result stay in unless they are known not to match, so none goes unremarked."""
    without_result = ClaimFilter(
        _WITHOUT_RESULT, wanted.client, wanted.since, wanted.until, engagement=wanted.engagement
    )
    # In this order, a claim that finishes meanwhile is met again, and not missed.
    held = {record.claim_id: record for record in find_claims(store, without_result)}
    done = replace(wanted, states=[State.DONE])
    for record in find_claims(store, done) if State.DONE in wanted.wanted_states else ():
        held.pop(record.claim_id, None)
        yield record
    yield from sorted(held.values(), key=lambda record: record.state is not State.FAILED)


def _about_the_unplaced(store: Store, wanted: ClaimFilter) -> Iterator[str]:
    """They are only counted, since they may be another client's."""
    if not (wanted.client or wanted.engagement):
        return
    held = find_claims(store, ClaimFilter(_WITHOUT_RESULT, None, wanted.since, wanted.until))
    if unplaced := sum(not (x.engagement_id if wanted.engagement else x.client) for x in held):
        whose = "engagement" if wanted.engagement else "client"
        yield (
            f"Not listed: {counted(unplaced, 'claim')} of no known {whose}, failed or "
            "unfinished, which may belong here."
        )


def _outcomes(
    records: Iterable[ClaimRecord],
    tally: Counter[str],
    advance: Callable[[int], None] = lambda _: None,
) -> Iterator[Result | Failure | Unfinished]:
    for record in records:
        advance(1)
        if outcome := record.result or record.failure:
            tally["results" if isinstance(outcome, Result) else "failures"] += 1
            yield outcome
        else:
            tally["unfinished"] += 1
            yield Unfinished(record.claim_id, record.state, record.detail or "not yet checked")
