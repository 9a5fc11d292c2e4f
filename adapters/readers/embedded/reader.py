"""Joins the category model's opinion and the grammar's count into one reading a line."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from adapters.readers.embedded.category import CategoryJudge, Suggestion
from adapters.readers.embedded.counts import GRAMMAR_VERSION, Count, count_units
from adapters.readers.embedded.evidence import Span
from adapters.readers.embedded.instructions import without_instructions
from adapters.readers.embedded.model import BUNDLED_WEIGHTS, CategoryModel
from policy.claims.reading import ClaimReading, Doubt, LineText, Reading
from policy.terms.categories import STANDARD, Category

NAME = "embedded"


class EmbeddedReader:
    """Overrides a column when sure, raises a doubt when it suspects, otherwise leaves the line."""

    name = NAME
    prompt_version = str(GRAMMAR_VERSION)

    def __init__(self, weights: Path | None = None) -> None:
        self._model = CategoryModel.load(weights or BUNDLED_WEIGHTS)
        self.model = f"ngram-{self._model.digest[:12]}"

    def warm_up(self) -> None:
        """Build the lexicon and the grammar now, or each thread's first claim would do it."""
        for category in STANDARD.values():
            self.read([LineText(1, category.name, 1, "2")], [*STANDARD.values()])

    def read(self, lines: Sequence[LineText], categories: Sequence[Category]) -> ClaimReading:
        judge = CategoryJudge(self._model, categories)
        units = {category.name: category.unit for category in categories}
        return ClaimReading({text.line: _read_line(text, judge, units) for text in lines})


def _read_line(text: LineText, judge: CategoryJudge, units: Mapping[str, str | None]) -> Reading:
    facts = without_instructions(text.description)
    opinion = judge.judge(facts, text.category)
    suggestion = opinion.suggestion

    def recount(category: str | None) -> Count | None:
        count = count_units(facts, units.get(category or ""), text.units)
        return count if count and count.units != text.units else None

    override = suggestion if suggestion and suggestion.sure else None
    category = override.category if override else text.category
    count = recount(category)
    sure_count = count if count and count.sure else None

    doubt = None
    if suggestion and not override:
        doubt = _doubt(text, suggestion, recount(suggestion.category))
    elif count and not sure_count:
        doubt = _doubt(text, override, count)
    return Reading(
        true_category=category,
        covered_units=sure_count.units if sure_count else text.units,
        read_by=NAME,
        evidence=_quote(text, override, sure_count) or None,
        confidence=None if opinion.confidence is None else round(opinion.confidence, 4),
        doubt=doubt,
    )


def _doubt(text: LineText, suggestion: Suggestion | None, count: Count | None) -> Doubt:
    return Doubt(
        true_category=suggestion.category if suggestion else text.category,
        covered_units=count.units if count else text.units,
        evidence=_quote(text, suggestion, count),
    )


def _quote(text: LineText, suggestion: Suggestion | None, count: Count | None) -> str:
    """One span that covers the words behind both departures. Empty if there is neither."""
    counted = Span(count.start, count.end) if count else None
    span = suggestion.span.joined(counted) if suggestion else counted
    return span.quote(text.description) if span else ""
