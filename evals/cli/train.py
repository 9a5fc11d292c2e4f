"""`train`: fit the embedded reader to a firm's own lines."""

from collections.abc import Iterator, Mapping
from dataclasses import asdict
from pathlib import Path
from tempfile import TemporaryFile
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from policy.errors import ExpenseCheckError, UsageError
from policy.terms.categories import DEFAULT_MAP
from worker.cli.options import AsJson
from worker.cli.output.terminal import note, print_json, print_table, progress, say
from worker.connection import connected
from worker.settings import load_settings

if TYPE_CHECKING:
    from evals.holdout import HoldoutScore
    from evals.labelled import LabelledLine

_ROUGH_BELOW = 100


def train(
    files: Annotated[
        list[Path] | None,
        Argument(metavar="FILE", help="Labelled lines: JSON Lines or CSV.", readable=False),
    ] = None,
    *,
    output: Annotated[Path, Option(metavar="FILE.npz", help="Where to write the weights.")],
    answers: Annotated[
        bool, Option("--answers", help="Learn from reviewers' answers in the running service too.")
    ] = False,
    as_json: AsJson = False,
) -> None:
    """Fit the embedded reader to your own labelled lines, and score it before and after."""
    if not files and not answers:
        raise UsageError("give a file of labelled lines, or --answers")
    _check_writable(output)
    given = _gather(files or [], answers=answers)

    from adapters.readers.embedded.model import BUNDLED_WEIGHTS, CategoryModel
    from evals import adaptation, holdout
    from evals.training import bundled_examples

    sizes = adaptation.own_categories(given)
    own = {name: size for name, size in sizes.items() if size >= adaptation.FEWEST_TO_LEARN}
    warnings = list(_category_warnings(sizes, adaptation.FEWEST_TO_LEARN))
    lines = [line for line in given if line.true_category in own or line.true_category not in sizes]
    if not lines:
        raise ExpenseCheckError(" ".join(["there are no lines to learn from.", *warnings]))

    bundled = bundled_examples()
    split = holdout.split(lines, bundled)
    held_out = len(split.held_out) if len(split.held_out) >= holdout.FEWEST_TO_SCORE else 0
    scores = {}
    with progress("Fitting", 2 if held_out else 1) as advance:
        if held_out:
            scores["before"] = holdout.score(CategoryModel.load(BUNDLED_WEIGHTS), split)
            scores["after"] = holdout.score(adaptation.adapt(split.training, bundled), split)
            advance(1)
        model = adaptation.adapt(lines, bundled)
    try:
        adaptation.save_atomically(model, output)
    except OSError as error:
        raise ExpenseCheckError(f"{output} cannot be written: {error.strerror}") from None

    warnings += _score_warnings(scores, len(split.held_out), holdout.FEWEST_TO_SCORE)
    if as_json:
        figures = {when: {k: asdict(s) for k, s in each.items()} for when, each in scores.items()}
        summary = {"output": str(output), "lines": len(lines), "own_categories": list(own)}
        unscored = {"held_out": held_out, "before": None, "after": None}
        print_json({**summary, **unscored, **figures, "warnings": warnings})
        return
    if scores:
        _print_scores(scores, held_out)
    for warning in warnings:
        say(warning)
    learnt = f" Your own categories: {', '.join(own)}." if own else ""
    say(f"Wrote {output}, fitted to {len(lines):,} of your lines and the bundled ones.{learnt}")
    note(f"To use it, set EXPENSECHECK_WEIGHTS={output.resolve()} and restart the workers.")


def _check_writable(output: Path) -> None:
    """Before a minute is spent on fitting. The suffix guards an input from being overwritten."""
    if output.suffix != ".npz" or output.is_dir():
        raise UsageError(f"--output must name a file that ends in .npz, not {output}")
    try:
        TemporaryFile(dir=output.parent).close()
    except OSError as error:
        raise UsageError(f"{output} cannot be written: {error.strerror}") from None


def _gather(files: list[Path], *, answers: bool) -> list["LabelledLine"]:
    from evals.labelled import answered_lines, read_labelled
    from worker.wiring import limits

    settings = load_settings()
    lines = [line for path in files for line in read_labelled(path, limits(settings))]
    if answers:
        with connected(settings) as store:
            answered = answered_lines(store)
        note(f"Lines that reviewers have answered: {len(answered):,}.")
        lines += answered
    return lines


def _category_warnings(sizes: Mapping[str, int], fewest: int) -> Iterator[str]:
    for name, size in sizes.items():
        if size < fewest:
            yield (
                f"Left out the lines labelled {name}: a category of your own needs {fewest} "
                f"different descriptions, and it has {size}."
            )
        if meant := DEFAULT_MAP.get(name):
            yield f"{name} was taken for a category of your own. If it is not, write {meant}."


def _score_warnings(
    scores: Mapping[str, Mapping[str, "HoldoutScore"]], held_out: int, fewest: int
) -> Iterator[str]:
    if not scores:
        yield (
            f"Too few lines to score: {held_out} could be held out, and it takes {fewest}. "
            "Whether these weights are better is not known."
        )
        return
    if held_out < _ROUGH_BELOW:
        yield f"With only {held_out} lines held out, a difference of a few lines may be chance."
    for kind, after in scores["after"].items():
        if after.wrong > scores["before"][kind].wrong:
            yield f"More lines are wrong after training than before: {kind.replace('_', ' ')}."


def _print_scores(scores: Mapping[str, Mapping[str, "HoldoutScore"]], held_out: int) -> None:
    def row(kind: str, when: str) -> list[str]:
        score = scores[when][kind]
        counts = score.right, score.questioned, score.wrong
        shares = (f"{count}/{score.of} ({count / score.of:.0%})" for count in counts)
        return [kind.replace("_", " "), when, *shares]

    say(f"Scored on {held_out:,} held-out descriptions:")
    rows = (row(kind, when) for kind in scores["after"] for when in scores)
    print_table(("Lines", "Training", "Right", "Questioned", "Wrong"), rows)
