"""What differs between two versions of a claim, or two of its results, in sentences."""

from collections import Counter
from collections.abc import Callable, Hashable, Iterator, Sequence
from typing import TypeVar

from pydantic import BaseModel

from policy.claims.claim import Claim, Line
from policy.money import currency
from policy.results.result import LineResult, Result

T = TypeVar("T", Line, LineResult)

_LONGEST_VALUE = 80
_NOT_CONTENT = {"line", "lines", "source", "source_version", "metadata", "engagement"}


def changes_in_claim(before: Claim, after: Claim) -> Iterator[str]:
    for change in _differences(before, after):
        yield f"The claim's {change}."
    for was, now in _paired(before.lines, after.lines):
        if was and now:
            if changed := "; ".join(_differences(was, now)):
                yield f"Line {now.line}: {changed}."
        elif line := was or now:
            what = f"{_shown(line.description)}, {line.amount}"
            yield f"Line {line.line} was {'added' if now else 'removed'}: {what}."


def changes_in_result(before: Result, after: Result) -> Iterator[str]:
    for was, now in _paired(before.lines, after.lines):
        if was and now and _outcome(was, before) != _outcome(now, after):
            yield f"Line {now.line} was {_outcome(was, before)}, and is {_outcome(now, after)}."
    found_before, found = (Counter(x.check for x in each.findings) for each in (before, after))
    yield from (f"A new finding: {check}." for check in found - found_before)
    yield from (f"A finding has gone: {check}." for check in found_before - found)


def _outcome(line: LineResult, result: Result) -> str:
    verdict = line.verdict.lower().replace("-", " ")
    at_issue = currency(result.currency).show(line.amount_at_issue)
    return f"{verdict} ({at_issue} at issue)" if line.amount_at_issue else verdict


def _paired(before: Sequence[T], after: Sequence[T]) -> Iterator[tuple[T | None, T | None]]:
    """By the surest sign that two are the same line, since lines may have been renumbered."""
    signs: tuple[Callable[[T], Hashable], ...] = (
        lambda x: x.line_id,
        lambda x: (x.date, x.description, x.amount),
        lambda x: (x.date, x.description),
        lambda x: x.line,
    )
    left: dict[int, T] = {line.line: line for line in before}
    partners: dict[int, T] = {}
    for sign in signs:
        unpaired: dict[Hashable, list[int]] = {}
        for number, line in reversed(left.items()):
            unpaired.setdefault(sign(line), []).append(number)
        for line in after:
            if line.line not in partners and sign(line) is not None and unpaired.get(sign(line)):
                partners[line.line] = left.pop(unpaired[sign(line)].pop())
    yield from ((partners.get(line.line), line) for line in after)
    yield from ((line, None) for line in left.values())


def _differences(before: BaseModel, after: BaseModel) -> Iterator[str]:
    was, now = (each.model_dump(exclude=_NOT_CONTENT) for each in (before, after))
    for field in was | now:
        old, new, name = was.get(field), now.get(field), field.replace("_", " ")
        if old == new:
            continue
        if any(isinstance(each, dict | list | tuple | set | frozenset) for each in (old, new)):
            yield f"{name} changed"
        else:
            yield f"{name} changed from {_shown(old)} to {_shown(new)}"


def _shown(value: object) -> str:
    match value:
        case None | "":
            return "none"
        case bool():
            return "yes" if value else "no"
        case str():
            return f"“{value[:_LONGEST_VALUE]}{'…' if value[_LONGEST_VALUE:] else ''}”"
        case _:
            return str(value)
