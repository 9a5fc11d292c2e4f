"""McNemar's exact test: of the cases that only one side gets right, is the split just chance?"""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from scipy.special import bdtr

from evals.corpus import GeneratedClaim
from evals.scoring.graders import Answers, claim_is_right, line_is_right


@dataclass(frozen=True, slots=True)
class PairedTest:
    wins: int
    losses: int
    of: int
    p: float
    """Two-sided."""


def mcnemar(pairs: Iterable[tuple[bool, bool]]) -> PairedTest:
    tally = Counter(pairs)
    wins, losses = tally[True, False], tally[False, True]
    tail = float(bdtr(min(wins, losses), wins + losses, 0.5))
    return PairedTest(wins, losses, tally.total(), min(1.0, 2 * tail))


def compare(
    examples: Sequence[GeneratedClaim], ours: Answers, theirs: Answers
) -> dict[str, PairedTest]:
    """By claim as well as by line, because the lines of one hosted call may err together."""
    sides = [(each, ours.get(each.claim_id), theirs.get(each.claim_id)) for each in examples]
    return {
        "lines": mcnemar(
            (line_is_right(example, number, a), line_is_right(example, number, b))
            for example, a, b in sides
            for number in example.key.lines
        ),
        "claims": mcnemar(
            (claim_is_right(example, a), claim_is_right(example, b)) for example, a, b in sides
        ),
    }
