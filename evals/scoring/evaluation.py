"""One evaluation: choose the claims, start or resume the run, finish it, report."""

from collections.abc import Sequence
from contextlib import ExitStack, nullcontext
from dataclasses import dataclass, replace
from pathlib import Path

from evals.corpus import GeneratedClaim, data_version, generate, read_labelled
from evals.scoring.probe import InjectionPlace
from evals.scoring.report import EvaluationReport, report_on
from evals.scoring.runner import check_all
from evals.scoring.runs import EvaluationRun, Record, holds_run, load_run, locked, recording
from policy.errors import ExpenseCheckError, NotYetError, UsageError
from tasks.checking.pipeline import Pipeline
from tasks.terms import read_terms
from worker import wiring
from worker.cli.output.terminal import note, progress
from worker.settings import ReaderName, Settings, load_settings

DEFAULT_CLAIMS = 62


@dataclass(frozen=True, slots=True, kw_only=True)
class Request:
    """The command's options. What is left out comes from the recorded run, if there is one."""

    files: Sequence[Path] = ()
    terms: Sequence[Path] = ()
    claims: int | None = None
    seed: int | None = None
    reader: ReaderName | None = None
    directory: Path | None = None
    compare: Path | None = None
    probe: bool = False

    def __post_init__(self) -> None:
        if self.files and self.shapes_corpus:
            raise UsageError("--claims and --seed shape the generated corpus; drop them or FILE")
        if self.terms and not self.files:
            raise UsageError("--terms needs a FILE of labelled claims")

    @property
    def shapes_corpus(self) -> bool:
        return self.claims is not None or self.seed is not None


def run_evaluation(request: Request) -> EvaluationReport:
    directory = request.directory
    with locked(directory) if directory else nullcontext():
        run = load_run(directory) if directory and holds_run(directory) else None
        settings = load_settings(reader=request.reader or (run.manifest.reader if run else None))
        examples = _examples(request, settings, run)
        other = _comparable(request.compare, examples) if request.compare else None
        probes = (None, *InjectionPlace) if request.probe else (None,)
        if run:
            _require_same(directory, "reader", run.manifest.reader, settings.reader)
            _require_same(directory, "data", run.manifest.data_version, data_version(examples))
        if run and not any(map(run.unchecked, probes)):
            note(f"Scored from the records in {directory}; nothing was read again.")
        else:
            # Which terms govern each claim was settled with its key.
            pipeline = replace(wiring.build_pipeline(settings), inline_terms=True)
            run = run or EvaluationRun.start(pipeline.reader, examples)
            reader, recorded = pipeline.reader, run.manifest
            _require_same(directory, "model", recorded.model, reader.model)
            _require_same(directory, "prompt", recorded.prompt_version, reader.prompt_version)
            at_once = settings.claims_at_once
            _finish(run, pipeline, probes, directory, at_once)
    return report_on(run, other, wiring.limits(settings))


def _examples(
    request: Request, settings: Settings, run: EvaluationRun | None
) -> Sequence[GeneratedClaim]:
    if request.files:
        limits = wiring.limits(settings)
        engagements = read_terms(request.terms, limits)
        return read_labelled(request.files, engagements, limits, inline_terms=settings.inline_terms)
    if run and not request.shapes_corpus:
        return run.examples
    return generate(request.claims or DEFAULT_CLAIMS, request.seed or 0)


def _comparable(directory: Path, examples: Sequence[GeneratedClaim]) -> EvaluationRun:
    other = load_run(directory)
    if other.manifest.data_version != data_version(examples):
        raise UsageError(f"{directory} is not comparable: it has other claims, labels or terms")
    if left := len(other.unchecked()):
        raise UsageError(f"{directory} is not comparable: {left:,} of its claims are unchecked")
    return other


def _require_same(directory: Path | None, what: str, then: str | None, now: str | None) -> None:
    if then != now:
        raise UsageError(
            f"{directory} was recorded with {what} {then}, not {now}; record in a new directory"
        )


def _finish(
    run: EvaluationRun,
    pipeline: Pipeline,
    probes: Sequence[InjectionPlace | None],
    directory: Path | None,
    at_once: int,
) -> None:
    def left() -> int:
        return sum(len(run.unchecked(probe)) for probe in probes)

    with ExitStack() as stack:
        append = stack.enter_context(recording(run, directory)) if directory else None
        advance = stack.enter_context(progress("Evaluating", left()))

        def keep(record: Record) -> None:
            if append:
                append(record)
            run.add(record)
            advance(1)

        try:
            for probe in probes:
                check_all(pipeline, run.unchecked(probe), keep, probe=probe, at_once=at_once)
        except NotYetError as error:
            remedy = (
                "Repeat the command to resume." if directory else "With --run DIR it would resume."
            )
            raise ExpenseCheckError(
                f"stopped with {left():,} checks to go: {error.message.rstrip('.')}. {remedy}"
            ) from None
