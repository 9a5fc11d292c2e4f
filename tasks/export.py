"""The service's latest results and its failures, as a workbook or a CSV file."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import BinaryIO

from adapters.exports import write_report, write_workbook
from adapters.ledger import ClaimFilter, ClaimRecord, State, Store
from policy.results.result import Failure, Result
from tasks.status import find_claims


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
    write_report(_outcomes(find_claims(store, wanted), needs_review, tally, advance), path)
    return tally


def export_workbook(
    store: Store, stream: BinaryIO, *, client: str | None, needs_review: bool
) -> None:
    finished = find_claims(store, ClaimFilter([State.DONE, State.FAILED], client))
    write_workbook(_outcomes(finished, needs_review, Counter()), stream)


def _outcomes(
    records: Iterable[ClaimRecord],
    only_for_review: bool,
    tally: Counter[str],
    advance: Callable[[int], None] = lambda _: None,
) -> Iterator[Result | Failure]:
    """Failures always stay in, so that no claim goes missing unremarked."""
    for record in records:
        advance(1)
        if only_for_review and record.needs_review is False:
            continue
        if outcome := record.result or record.failure:
            tally["results" if isinstance(outcome, Result) else "failures"] += 1
            yield outcome
        else:
            tally["unfinished"] += 1
