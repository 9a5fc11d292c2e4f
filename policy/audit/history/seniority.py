"""Which of a claim's lines stand at each point in the order of submission, and since when."""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from operator import attrgetter
from typing import NamedTuple

from policy.audit.history.charges import Charge, Version

SubmissionOrder = tuple[int, int]
"""A place in the order of submission."""

Versions = Mapping[SubmissionOrder, Version]
ChargesOf = Callable[[Version], Mapping[int, Charge]]

_ALL: ChargesOf = attrgetter("charges")


class HistoryLine(NamedTuple):
    """A line in the history. Lines sort by seniority."""

    turn: SubmissionOrder
    """Since when the claim has held this line unchanged."""
    claim_id: str
    line: int
    charge: Charge


Lines = dict[tuple[Charge, int], HistoryLine]
"""By the charge, and by how many equal ones the claim has up to that line."""


def timeline(
    claim_id: str, versions: Versions, charges_of: ChargesOf
) -> Iterator[tuple[SubmissionOrder, Lines]]:
    """Each version that came into force. As in the ledger, a lower source version is stale."""
    lines: Lines = {}
    highest = None
    for order in sorted(versions):
        version = versions[order]
        if version.source_version is not None:
            if highest is not None and version.source_version < highest:
                continue
            highest = version.source_version
        if not version.charges:
            continue
        before, lines, repeats = lines, {}, Counter[Charge]()
        for number, charge in charges_of(version).items():
            repeats[charge] += 1
            unchanged = before.get(mark := (charge, repeats[charge]))
            lines[mark] = HistoryLine(
                unchanged.turn if unchanged else order, claim_id, number, charge
            )
        yield order, lines


def standing(
    claim_id: str, versions: Versions, as_of: SubmissionOrder, charges_of: ChargesOf = _ALL
) -> list[HistoryLine]:
    """The lines of the version then in force."""
    if len(versions) == 1:  # As nearly always, and then no line is older than its version.
        ((order, version),) = versions.items()
        charges = charges_of(version) if order <= as_of else {}
        return [HistoryLine(order, claim_id, number, each) for number, each in charges.items()]
    states = [lines for order, lines in timeline(claim_id, versions, charges_of) if order <= as_of]
    return list(states[-1].values()) if states else []
