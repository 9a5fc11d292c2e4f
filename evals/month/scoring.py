"""Findings against the key, and one run's findings against another's."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field

from evals.month.key import PlantedCase
from policy.results.result import Finding

Findings = Mapping[str, Sequence[Finding]]
"""Those of the last version of each claim, by its id."""


@dataclass(slots=True)
class CheckScore:
    planted: int = 0
    near_misses: int = 0
    missed: list[str] = field(default_factory=list)
    flagged: list[str] = field(default_factory=list)
    stray: list[str] = field(default_factory=list)
    """Findings that belong to no case of their check."""

    @property
    def faults(self) -> list[str]:
        return [*self.missed, *self.flagged, *self.stray]


def score(cases: Sequence[PlantedCase], findings: Findings) -> dict[str, CheckScore]:
    """By check. Each finding counts once, so a second one for a planted case is a stray."""
    scores: dict[str, CheckScore] = defaultdict(CheckScore)
    left = {claim_id: list(each) for claim_id, each in findings.items()}
    for case in (each for each in cases if each.is_planted):
        scores[case.check].planted += 1
        own = left.get(case.claim.claim_id, [])
        if found := next((each for each in own if _is_the_finding(each, case)), None):
            own.remove(found)
        else:
            stake = f", amount {case.amount}" if case.amount else ""
            scores[case.check].missed.append(f"missed: {_named(case)}{stake}")
    for case in (each for each in cases if not each.is_planted):
        scores[case.check].near_misses += 1
        if raised := list(_take_those_on(case, left)):
            scores[case.check].flagged.append(f"flagged: {_named(case)}: {raised[0].message}")
    for claim_id, strays in left.items():
        for each in strays:
            place = f"{claim_id} lines {list(each.lines)}, amount {each.amount}"
            scores[each.check].stray.append(f"stray: {each.check}, {place}: {each.message}")
    return dict(scores)


def differences(expected: Findings, actual: Findings) -> list[str]:
    """The claims whose findings differ in any field, or in their order."""
    return sorted(name for name in {*expected, *actual} if expected.get(name) != actual.get(name))


def _is_the_finding(finding: Finding, case: PlantedCase) -> bool:
    related = {(each.claim_id, each.line) for each in finding.related}
    return (
        finding.check == case.check
        and sorted(finding.lines) == case.numbers
        and case.amount in (None, finding.amount)
        and {place for place in related if place[0] != case.claim.claim_id} == case.related
    )


def _take_those_on(case: PlantedCase, left: Mapping[str, list[Finding]]) -> Iterable[Finding]:
    places = case.related | {(case.claim.claim_id, number) for number in case.numbers}
    for claim_id in sorted({case.claim.claim_id, *(name for name, _ in places)}):
        for finding in list(left.get(claim_id, ())):
            is_on_it = not finding.lines or any((claim_id, n) in places for n in finding.lines)
            if finding.check == case.check and is_on_it:
                left[claim_id].remove(finding)
                yield finding


def _named(case: PlantedCase) -> str:
    return f"{case.check} ({case.kind}), {case.claim.claim_id} lines {case.numbers}"
