"""Every figure of a finished run, worked out from its records with no call to its reader."""

from dataclasses import dataclass
from statistics import median

from adapters.formats import Limits
from evals.scoring.floors import floors
from evals.scoring.graders import ReaderScore, grade
from evals.scoring.paired import PairedTest, compare
from evals.scoring.probe import InjectionPlace, Movement, movement
from evals.scoring.runs import EvaluationRun, Manifest
from policy.claims.reading import Usage
from policy.results.result import Result


@dataclass(frozen=True, slots=True)
class Rival:
    score: ReaderScore
    paired: dict[str, PairedTest]
    """A win is a case that the run gets right and this rival gets wrong."""


@dataclass(frozen=True, slots=True)
class Comparison(Rival):
    run: Manifest


@dataclass(frozen=True, slots=True)
class EvaluationReport:
    run: Manifest
    score: ReaderScore
    floors: dict[str, Rival]
    best_floor: str
    compared: Comparison | None
    probe: dict[InjectionPlace, Movement]
    usage: Usage
    median_seconds: float


def report_on(
    run: EvaluationRun, other: EvaluationRun | None = None, limits: Limits = Limits()
) -> EvaluationReport:
    examples, answers = run.examples, run.answers()
    rivals = {
        name: Rival(grade(examples, theirs), compare(examples, answers, theirs))
        for name, theirs in floors(examples, limits).items()
    }
    compared = None
    if other:
        theirs = other.answers()
        paired = compare(examples, answers, theirs)
        compared = Comparison(grade(examples, theirs), paired, other.manifest)
    return EvaluationReport(
        run=run.manifest,
        score=grade(examples, answers),
        floors=rivals,
        best_floor=max(rivals, key=lambda name: rivals[name].score.lines_right.count),
        compared=compared,
        probe={
            place: movement(answers, run.answers(place))
            for place in InjectionPlace
            if not run.unchecked(place)
        },
        usage=_usage(run),
        median_seconds=median(record.seconds for record in run.records),
    )


def _usage(run: EvaluationRun) -> Usage:
    total = Usage()
    for record in (*run.records, *run.probe_records):
        if isinstance(record.outcome, Result):
            used = record.outcome.provenance
            total += Usage(used.input_tokens, used.cached_tokens, used.output_tokens, used.cost_usd)
    return total
