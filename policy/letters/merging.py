"""Carrying what the documents newly say into terms that a person may have edited."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from policy.letters.rows import Keys
from policy.terms.choosing import Chooser
from policy.terms.rows import APPROVAL_KEYS, RECEIPT_KEYS
from policy.terms.when import When


@dataclass(frozen=True, slots=True)
class _RowConditions:
    when: When


def merged(own: Keys, before: Keys, after: Keys) -> Keys:
    """`own`, with each difference between two drafts. What they agree on stays as it was edited."""
    result = dict(own)
    for key in before | after:
        old, new = before.get(key), after.get(key)
        if old == new and (key in before) == (key in after):
            continue
        if key == "schedule":
            result[key] = _rows(own.get(key, []), old or [], new or [])
        elif key in ("reminders", "limits"):
            result[key] = _items(own.get(key, []), old or [], new or [])
        elif key in ("audit", "ceiling", "caps", "basis_of"):
            result[key] = merged(own.get(key, {}), old or {}, new or {})
        elif key in after:
            for alternatives in (RECEIPT_KEYS, APPROVAL_KEYS):
                if key in alternatives:
                    result = {k: v for k, v in result.items() if k not in alternatives}
            result[key] = new
        else:
            result.pop(key, None)
        if result.get(key) in ([], {}):
            del result[key]
    return result


def with_row(rows: Sequence[Keys], row: Keys, ahead_of: Sequence[Keys] = ()) -> list[Keys]:
    """Among those of its category, and before any that would keep it from being reached."""
    alike = [n for n, each in enumerate(rows) if each["category"] == row["category"]]
    later = [_identity(each) for each in ahead_of]
    blocking = (n for n in alike if _shadows(rows[n], row) or _identity(rows[n]) in later)
    place = next(blocking, alike[-1] + 1 if alike else len(rows))
    return [*rows[:place], row, *rows[place:]]


def _items(own: list[Any], before: list[Any], after: list[Any]) -> list[Any]:
    kept = [each for each in own if each in after or each not in before]
    return kept + [each for each in after if each not in before and each not in kept]


def _rows(own: list[Keys], before: list[Keys], after: list[Keys]) -> list[Keys]:
    old, new = ({_identity(row): row for row in rows} for rows in (before, after))
    rows = [row for row in own if _identity(row) in new or _identity(row) not in old]
    for position, row in enumerate(after):
        identity = _identity(row)
        if old.get(identity) == row:
            continue
        place = next((n for n, each in enumerate(rows) if _identity(each) == identity), None)
        if place is None:
            rows = with_row(rows, row, after[position + 1 :])
        else:
            rows[place] = merged(rows[place], old.get(identity, {}), row)
    return rows


def _when(row: Keys) -> When:
    return When.model_validate(row.get("when") or {})


def _identity(row: Keys) -> tuple[str, str]:
    return row["category"], str(_when(row))


def _shadows(earlier: Keys, later: Keys) -> bool:
    return bool(Chooser([_RowConditions(_when(each)) for each in (earlier, later)]).unreachable())
