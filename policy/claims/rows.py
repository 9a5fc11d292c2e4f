"""Telling the rows of a sheet with no claim ids from those already stored, by their content."""

import datetime as dt
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

from policy.claims.claim import Claim, Line

OWNERS = ("claimant", "client", "engagement_id", "currency")
"""What a row says of its claim."""
CLEARABLE = ("approval", "surcharge")
"""Where the sheet has one of these columns, an empty cell says that there is none."""

_RECEIPT = "receipt file "
_WORDING = {"description", "merchant"}


@dataclass(frozen=True, eq=False)
class ClaimRow:
    claim: Claim
    position: int

    @property
    def line(self) -> Line:
        return self.claim.lines[self.position]

    @cached_property
    def facts(self) -> Mapping[str, object]:
        """All that the row states, however it is spelt and wherever it stands."""
        claim, line = self.claim, self.line
        stated = {name: getattr(claim, name) for name in OWNERS}
        stated |= {x: getattr(line, x) for x in line.model_fields_set - {"line", "source"}}
        stated |= {_RECEIPT + name: claim.sha256_of(name) for name in line.attachments}
        stated |= {x: getattr(line, x) or False for x in CLEARABLE if x not in claim.not_supplied}
        return {
            name: " ".join(value.casefold().split()) if isinstance(value, str) else value
            for name, value in stated.items()
            if value not in (None, "", ())
        }


@dataclass(frozen=True, eq=False)
class RowMatch:
    sent: ClaimRow
    stored: ClaimRow

    @cached_property
    def changed(self) -> set[str]:
        """What both rows state, and differently. Nothing, for a repeat."""
        sent, stored = self.sent.facts, self.stored.facts
        return {name for name in sent.keys() & stored.keys() if sent[name] != stored[name]}

    @property
    def added(self) -> set[str]:
        stated = (name for name, value in self.sent.facts.items() if value is not False)
        return set(stated) - self.stored.facts.keys()

    @property
    def brings_receipts(self) -> bool:
        return any(name.startswith(_RECEIPT) for name in self.added)

    @property
    def changes_owner(self) -> bool:
        return not self.changed.isdisjoint(OWNERS)


def rows_of(claims: Iterable[Claim]) -> list[ClaimRow]:
    return [ClaimRow(claim, position) for claim in claims for position in range(len(claim.lines))]


def match_rows(sent: Sequence[ClaimRow], stored: Sequence[ClaimRow]) -> list[RowMatch]:
    """The repeats and the likely corrections among one file's rows. The rest are new.

    No row is matched twice, so two equal rows stay two.
    """
    taken: set[ClaimRow] = set()

    def pair(
        key: Callable[[ClaimRow], Hashable], fits: Callable[[RowMatch], bool]
    ) -> list[RowMatch]:
        return list(_pairs(sent, stored, taken, key, fits))

    def charge(row: ClaimRow) -> Hashable:
        return row.line.date, row.line.amount

    sure = [
        *pair(lambda row: frozenset(row.facts.items()), lambda _: True),
        *pair(charge, lambda match: not match.changed),
        *pair(charge, lambda match: match.changed.isdisjoint(_WORDING)),
    ]
    mended = [
        *pair(lambda row: row.line.date, _is_mended),
        *pair(lambda row: row.line.amount, _is_mended),
    ]
    return [*sure, *_believable(mended, sure)]


def _pairs(
    sent: Sequence[ClaimRow],
    stored: Sequence[ClaimRow],
    taken: set[ClaimRow],
    key: Callable[[ClaimRow], Hashable],
    fits: Callable[[RowMatch], bool],
) -> Iterator[RowMatch]:
    # By claimant too, or a firm's equal allowances would each be compared with all the others.
    waiting: dict[Hashable, dict[object, list[ClaimRow]]] = defaultdict(lambda: defaultdict(list))
    for row in stored:
        if row not in taken:
            waiting[key(row)][row.facts.get("claimant")].append(row)
    for row in (each for each in sent if each not in taken):
        by_claimant, claimant = waiting[key(row)], row.facts.get("claimant")
        names = (claimant, None) if claimant else (None, *by_claimant)
        others = (x for name in names for x in by_claimant[name] if x not in taken)
        matches = [match for other in others if fits(match := RowMatch(row, other))]
        if matches:
            nearest = min(matches, key=lambda x: abs(x.sent.line.date - x.stored.line.date))
            taken |= {row, nearest.stored}
            yield nearest


def _is_mended(match: RowMatch) -> bool:
    """Whether just one of the things that tell expenses apart is different."""
    telling = ({"date"}, {"amount"}, _WORDING, OWNERS)
    is_worded = bool(_WORDING & match.sent.facts.keys() & match.stored.facts.keys())
    if "category" in match.changed and not is_worded:
        return False
    return sum(not match.changed.isdisjoint(names) for names in telling) == 1


def _believable(mended: Sequence[RowMatch], sure: Sequence[RowMatch]) -> Iterator[RowMatch]:
    """The same fare on another day is usually a new expense, unless its sheet came back too."""
    repeated = Counter(match.stored.claim.claim_id for match in sure)
    alike = Counter(match.stored.claim.claim_id for match in mended)
    slips = Counter(
        x.stored.claim.claim_id
        for x in mended
        if _could_be_a_slip(x.stored.line.date, x.sent.line.date)
    )
    for match in mended:
        claim, sent = match.stored.claim, match.sent.line
        share = (repeated[claim.claim_id] + alike[claim.claim_id]) / len(claim.lines)
        if repeated[claim.claim_id]:
            is_sent_again = share > 1 / 2
        else:
            is_sent_again = slips[claim.claim_id] == len(claim.lines)
        is_described = bool(sent.description and match.stored.line.description)
        if is_sent_again or ("amount" in match.changed and is_described):
            yield match


def _could_be_a_slip(was: dt.date, now: dt.date) -> bool:
    """A wrong day or year, or day and month swapped. Another month is that month's expense."""
    is_swapped = (was.year, was.month, was.day) == (now.year, now.day, now.month)
    return is_swapped or (was.month == now.month and (was.year == now.year or was.day == now.day))
