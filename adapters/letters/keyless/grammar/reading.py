"""From one passage to the senses of its parts."""

import re
from collections.abc import Iterator

from adapters.letters.keyless.grammar import permissions, rules
from adapters.letters.keyless.grammar.cabins import read_cabin
from adapters.letters.keyless.grammar.sums import read_sums
from adapters.letters.keyless.grammar.surroundings import Sense, Surroundings
from adapters.letters.keyless.grammar.wording import EXPENSES, ClauseWording, wording_of

_BREAK = re.compile(
    r";\s|,\s(?:but|however|(?:save|except) that|whereas|and(?= (?:no|nothing|the|all|any)\b))\s"
)
_TOGETHER = (rules.read_deadline, rules.read_markup, rules.read_receipt)
"""One part may say several of these."""
_IN_ORDER = (
    rules.read_share_of_fees,
    permissions.read_far_enough,
    rules.read_outside_rate,
    rules.read_tax,
    permissions.read_nothing_else,
    permissions.read_approval,
    permissions.read_exclusion,
    permissions.read_allowance,
)


def senses_of(around: Surroundings) -> Iterator[Sense]:
    for wording in _wordings(around):
        parts = _parts(wording)
        if wording.sums:
            with_sums = [part for part in parts if part.sums]
            yield from read_sums(wording.part(with_sums[0].start, with_sums[-1].end), around)
            parts = [x for x in parts if not with_sums[0].start <= x.start < with_sums[-1].end]
        for part in parts:
            yield from _senses_without_a_sum(part, around)


def _wordings(around: Surroundings) -> list[ClauseWording]:
    """A row is read once for each cell with a sum, under that cell's column."""
    cells = around.passage.cells
    if not cells:
        return [wording_of(around.passage.text)]
    priced = [cell for cell in cells if wording_of(cell.text, cell.column).sums]
    labels = " | ".join(cell.text for cell in cells if cell not in priced)
    if not priced:
        return [wording_of(labels)]
    if len(priced) > 1:
        priced = [x for x in priced if not re.match(r"(?i)old|previous|former|current", x.column)]
    return [wording_of(f"{labels} | {x.column} | {x.text}", x.column) for x in priced]


def _parts(wording: ClauseWording) -> list[ClauseWording]:
    """A list that hangs on one verb is left whole."""
    cuts = [each.start() for each in _BREAK.finditer(wording.whole)]
    says_something = [
        cut
        for cut, part in zip(cuts, wording.cut(cuts)[1:], strict=True)
        if part.quantities
        or part.all("cabin")
        or (part.says("payment", "duty", "refusal", "approval") and not part.says("exceptions"))
    ]
    return wording.cut(says_something)


def _senses_without_a_sum(part: ClauseWording, around: Surroundings) -> list[Sense]:
    if part.all("cabin") and not {"mileage", "car-hire", "parking"} & {*part.names("category")}:
        return [read_cabin(part, around)]
    if found := [each for read in _TOGETHER if (each := read(part, around))]:
        return found
    first = next(filter(None, (read(part, around) for read in _IN_ORDER)), None)
    if first is None and part.quantities and part.all(*EXPENSES, "expenses"):
        return [Sense(question=f"What does “{part.printed(part.quantities[0])}” limit?")]
    return [first] if first else []
