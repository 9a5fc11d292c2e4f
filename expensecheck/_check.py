"""Checking claims in the caller's process."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from os import PathLike
from pathlib import Path
from typing import Literal

from expensecheck._json import as_json
from policy.results.result import Failure, Result

AnyPath = str | PathLike[str]
Stated = Mapping[str, object]


def check(
    claims: AnyPath | Stated | Iterable[Stated],
    terms: AnyPath | Stated | Iterable[AnyPath | Stated] | None = None,
    reader: Literal["embedded", "columns", "openai", "anthropic"] = "embedded",
    *,
    on_remark: Callable[[str], None] = lambda _: None,
) -> Iterator[Result | Failure]:
    """A result or a failure for each claim, in order. No Redis is needed.

    `claims` is a file, a folder, or claims as dicts. `terms` is a file, one engagement as a dict,
    or several of either. `on_remark` is told of each row or file that is passed over.
    Wrong terms or settings raise `ExpenseCheckError` at once.
    """
    # A program that only uses the client should not wait for these.
    import structlog

    from adapters.formats import Document, ReadOptions, parse_terms
    from tasks.terms import read_terms
    from worker.checker import Checker
    from worker.settings import load_settings
    from worker.wiring import limits

    if not structlog.is_configured():
        structlog.stdlib.recreate_defaults(log_level=None)  # Or it would print to standard output.
    settings = load_settings(reader=reader)
    bounds = limits(settings)

    sources = [terms] if isinstance(terms, str | PathLike | Mapping) else list(terms or ())
    files = [Path(each) for each in sources if not isinstance(each, Mapping)]
    stated = [parse_terms(as_json(x), None, bounds) for x in sources if isinstance(x, Mapping)]
    checker = Checker(settings, [*read_terms(files, bounds), *stated])

    if isinstance(claims, str | PathLike):
        options = ReadOptions(limits=bounds)
        documents = checker.read([Path(claims)], options, besides=files, on_remark=on_remark)
    else:
        numbered = enumerate([claims] if isinstance(claims, Mapping) else claims)
        documents = (Document(f"claims[{index}]", as_json(claim)) for index, claim in numbered)
    return (outcome for outcome, _ in checker.check(documents))
