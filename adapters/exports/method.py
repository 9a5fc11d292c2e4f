"""What a workpaper says of its population, its method and its result."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from decimal import ROUND_CEILING, ROUND_HALF_UP, Decimal

from adapters.exports.phrases import listed
from policy.money import currency
from policy.review.sampling import CONFIDENCE, Projection, Sample
from policy.text import counted


@dataclass(frozen=True, slots=True)
class Scope:
    """Where a population came from."""

    files: Sequence[str]
    """Empty for the service's results."""
    filters: Mapping[str, str | bool]
    left_out: Counter[str] = field(default_factory=Counter)
    """Claims with no result: `failures`, and those that are `unfinished`."""


def statement(sample: Sample, scope: Scope) -> dict[str, dict[str, str]]:
    return {
        "Population": _population(sample, scope),
        "Result": _result(sample),
        "Method": _method(sample),
        "Sign-off": dict.fromkeys(("Conclusion", "Prepared by, date", "Reviewed by, date"), ""),
    }


def rate(part: int, whole: int, rounding: str = ROUND_HALF_UP) -> Decimal:
    return (Decimal(part) / whole).quantize(Decimal("0.0001"), rounding)


def upper_rate(sample: Sample) -> Decimal:
    """Rounded up, unless the sample is everything and the limit is the rate itself."""
    lines = sample.population.lines
    rounding = ROUND_HALF_UP if len(sample.drawn) == lines else ROUND_CEILING
    return rate(sample.most_exceptions, lines, rounding)


def exceptions(found: int, lines: int) -> str:
    return f"{found:,} of {counted(lines, 'line')} ({rate(found, lines):.2%})"


def limit(sample: Sample) -> str:
    return (
        f"{upper_rate(sample):.2%} at {100 * CONFIDENCE}% confidence, or "
        f"{sample.most_exceptions:,} of {counted(sample.population.lines, 'line')}"
    )


def projected(projection: Projection) -> str:
    money, error = currency(projection.currency), projection.error
    actual = f"{money.show(projection.population.at_issue)} is actually at issue"
    if error is None:
        return f"not projected, since no line was drawn; {actual}"
    return f"{money.show(error)} projected; {actual}"


def left_out(scope: Scope) -> str:
    nouns = {"failures": "failed claim", "unfinished": "unfinished claim"}
    return " and ".join(
        counted(n, noun) for key, noun in nouns.items() if (n := scope.left_out[key])
    )


def _population(sample: Sample, scope: Scope) -> dict[str, str]:
    population = sample.population
    filters = (
        name.replace("_", " ") if value is True else f"{name}: {value}"
        for name, value in scope.filters.items()
    )
    files = listed("standard input" if name == "-" else name for name in scope.files)
    values = (currency(x.currency).show(x.population.value) for x in sample.projections)
    return {
        "Source": f"The latest result of each claim in {files or 'the service'}",
        "Filters": "; ".join(filters) or "None",
        "Size": f"{counted(population.lines, 'line')} in {counted(population.claims, 'claim')}",
        "Value, net of refunds": "; ".join(values),
        "Left out, with no result": left_out(scope) or "None",
        "Digest": population.digest,
    }


def _result(sample: Sample) -> dict[str, str]:
    population, size = sample.population, len(sample.drawn)
    whole = f": the whole population, since {sample.size:,} were asked for"
    return {
        "Seed": str(sample.seed),
        "Drawn": counted(size, "line") + (whole if size == population.lines else ""),
        "Exceptions in the sample": exceptions(sample.exceptions, size),
        "Upper limit": limit(sample),
        "Actual exceptions": exceptions(population.exceptions, population.lines),
        **{f"Error in {each.currency}": projected(each) for each in sample.projections},
    }


def _method(sample: Sample) -> dict[str, str]:
    first = sample.drawn[0]
    return {
        "Selection": "A simple random sample of lines, without replacement. A line's rank is the "
        "SHA-256 of the UTF-8 text seed:claim id:line, and the lowest ranks are drawn. The first "
        f"is that of “{first.key}”:\n{first.rank}",
        "Tests": "An exception is a line that breaches a rule; a finding or a question is not one. "
        "A rule is not tested where the input has no field for it, on a refund or a zero amount, "
        "and on a line whose caps conflict. Such a line stays in the sample.",
        "Confidence": "The upper limit is exact and one-sided (hypergeometric): the most "
        "exceptions that the population could hold while a sample with as few as this one still "
        f"has a chance above {100 * (1 - CONFIDENCE)}%. It limits the count, not the amount.",
        "Projection": "For each currency, at issue in the sample ÷ lines in the sample × lines in "
        "the population. Currencies are never added, and one with no line drawn is not projected. "
        "A refund counts as a line with nothing at issue. Every line was checked, so the actual "
        "amount is known, and the projection differs from it only by the luck of the draw.",
        "Digest": "The sum, modulo 2^256, of the SHA-256 of claim id:line:currency:amount:"
        "amount at issue:verdict for every line. It tells whether a later draw has the same "
        "population.",
    }
