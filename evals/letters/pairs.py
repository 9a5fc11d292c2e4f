"""Decide each pair of claims under given terms: the breach must be flagged, and only the breach.

Run as `python -m evals.letters.pairs LETTERS`. A set's terms are evals/data/letter-terms/SET.yaml.
"""

import json
import sys
from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal
from pathlib import Path

from adapters.formats import Document, Limits
from adapters.readers.embedded import EmbeddedReader
from evals.letters.labels import LabelledTerm, LetterSet, StatedClaim, read_sets
from policy.results.result import Failure, Result
from policy.rules.given_terms import GivenTerms
from policy.terms.engagement import Engagement
from tasks.checking.batch import check_all
from tasks.checking.pipeline import Pipeline
from tasks.terms import read_terms

_DATA = Path(__file__).parents[1] / "data"
WRITTEN_SETS = _DATA / "letters" / "written"
_TERMS = _DATA / "letter-terms"


@dataclass(frozen=True, slots=True)
class DecidedPair:
    """A claim that could not be checked counts against the terms, on either side."""

    set_name: str
    term: LabelledTerm
    sound: Result | Failure
    breach: Result | Failure

    @property
    def missed_breach(self) -> bool:
        return isinstance(self.breach, Failure) or not _flags(self.breach)

    @property
    def flagged_sound(self) -> bool:
        return isinstance(self.sound, Failure) or bool(_flags(self.sound))

    @property
    def is_right(self) -> bool:
        return not (self.missed_breach or self.flagged_sound)

    @property
    def at_issue(self) -> Decimal | None:
        """That of the breach's queried lines or, with none, of its largest finding."""
        if isinstance(self.breach, Failure):
            return None
        if self.breach.query_lines:
            return self.breach.amount_at_issue_total
        return max((x.amount for x in self.breach.findings if x.amount is not None), default=None)

    @property
    def has_wrong_amount(self) -> bool:
        return self.term.at_issue not in (None, self.at_issue)

    def __str__(self) -> str:
        """It quotes nothing, as the set may be sealed."""
        amounts = f"; {self.at_issue or 0} at issue, not {self.term.at_issue}"
        return (
            f"{self.set_name} {self.term.id} ({self.term.kind}): sound {_told(self.sound)}; "
            f"breach {_told(self.breach)}{amounts if self.has_wrong_amount else ''}"
        )


@dataclass(frozen=True, slots=True)
class PairScore:
    """One pair can have both a missed breach and a flagged sound claim."""

    pairs: int
    right: int
    missed_breaches: int
    flagged_sound: int
    amounts: int
    right_amounts: int

    def __str__(self) -> str:
        return (
            f"{self.right} of {self.pairs} right, {self.missed_breaches} breaches missed, "
            f"{self.flagged_sound} sound claims flagged, "
            f"{self.right_amounts} of {self.amounts} amounts right"
        )


def score_pairs(pairs: Sequence[DecidedPair]) -> PairScore:
    with_amount = [pair for pair in pairs if pair.term.at_issue is not None]
    return PairScore(
        pairs=len(pairs),
        right=sum(pair.is_right for pair in pairs),
        missed_breaches=sum(pair.missed_breach for pair in pairs),
        flagged_sound=sum(pair.flagged_sound for pair in pairs),
        amounts=len(with_amount),
        right_amounts=sum(not pair.has_wrong_amount for pair in with_amount),
    )


def decide_pairs(letters: LetterSet, terms: Engagement) -> list[DecidedPair]:
    pipeline, given = Pipeline(EmbeddedReader()), GivenTerms([terms])
    unstated = {
        "claim_id": letters.name,
        "engagement_id": terms.engagement_id,
        "currency": letters.labels.currency,
    }

    def checked_alone(claim: StatedClaim) -> Result | Failure:
        document = Document(letters.name, json.dumps(unstated | claim).encode())
        [(outcome, _)] = check_all(pipeline, [document], given)
        return outcome

    return [
        DecidedPair(letters.name, term, checked_alone(term.sound), checked_alone(term.breach))
        for term in letters.labels.terms
        if term.sound and term.breach
    ]


def terms_for(letters: LetterSet) -> Engagement:
    [terms] = read_terms([_TERMS / f"{letters.name}.yaml"], Limits())
    return terms


def decide_sets(folder: Path) -> list[DecidedPair]:
    return [pair for each in read_sets(folder) for pair in decide_pairs(each, terms_for(each))]


def _flags(result: Result) -> list[str]:
    """A question, or a rule left unchecked, flags nothing."""
    queried = [line.verdict.value for line in result.lines if line.line in result.query_lines]
    return [*queried, *(finding.check for finding in result.findings)]


def _told(outcome: Result | Failure) -> str:
    if isinstance(outcome, Failure):
        return f"failed with {outcome.error.code}"
    return ", ".join(dict.fromkeys(_flags(outcome))) or "not flagged"


def main(letters: str) -> None:
    pairs = decide_sets(Path(letters))
    faults = [pair for pair in pairs if not pair.is_right or pair.has_wrong_amount]
    sys.stdout.writelines(f"{each}\n" for each in (*faults, score_pairs(pairs)))


if __name__ == "__main__":
    main(*sys.argv[1:])
