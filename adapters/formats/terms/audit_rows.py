"""Rows that turn audit checks on in a sheet of terms: "Audit: claim-age", then "days=60"."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from difflib import get_close_matches
from typing import get_origin

from adapters.formats.grids import Cell, cell_text
from policy.errors import CheckError, ErrorCode
from policy.fields import validated
from policy.terms.parameters import PARAMETERS
from policy.text import normalise

_LABEL = re.compile(r"audit(?: checks?)?\s*(?::\s*(.*))?", re.IGNORECASE | re.DOTALL)
_BETWEEN_PARAMETERS = re.compile(r"[;\r\n]|[, ](?= *\w+ *=)")
_ON = frozenset({"", "on", "yes", "true", "x"})
_FORM = 'write "Audit: claim-age" in one cell and "days=60" in the next'


@dataclass(frozen=True, slots=True)
class AuditRow:
    place: str
    check: str
    parameters: dict[str, object]


def audit_row(cells: list[Cell], place: str) -> AuditRow | None:
    """None for any other row, such as the title "Audit: year end" or the category Audit."""
    if not cells or not (label := _LABEL.fullmatch(cell_text(cells[0]).strip())):
        return None
    others = [cell_text(cell).strip() for cell in cells[1:]]
    named = normalise(label[1] or "".join(others[:1]))
    if label[1] and named in PARAMETERS:
        return AuditRow(place, named, _parameters(named, others, place))
    is_meant = "=" in "".join([label[0], *others]) or any(check in named for check in PARAMETERS)
    if is_meant or get_close_matches(named[:50], PARAMETERS, cutoff=0.8):
        raise _invalid(place, f"{_FORM}; the checks are {', '.join(PARAMETERS)}")
    return None


def audit_of(rows: Iterable[AuditRow]) -> dict[str, object]:
    first: dict[str, AuditRow] = {}
    for row in rows:
        if (earlier := first.setdefault(row.check, row)).parameters != row.parameters:
            raise _invalid(row.place, f"{row.check} is set up differently in {earlier.place}")
    return {check: row.parameters for check, row in first.items()}


def _parameters(check: str, cells: list[str], place: str) -> dict[str, object]:
    model = PARAMETERS[check]
    given: dict[str, object] = {}
    for setting in (each.strip() for cell in cells for each in _BETWEEN_PARAMETERS.split(cell)):
        if setting.casefold() in _ON:
            continue
        name, _, value = (part.strip() for part in setting.partition("="))
        name = name.casefold()
        if not value:
            raise _invalid(place, f"{setting!r:.40} is not a parameter and its value, as days=60")
        if name not in model.model_fields:
            known = ", ".join(model.model_fields) or "none"
            raise _invalid(place, f"{check} has no parameter {name!r:.40}; it has {known}")
        if name in given:
            raise _invalid(place, f"{name} is given twice")
        is_list = get_origin(model.model_fields[name].annotation) in (tuple, list, frozenset, set)
        given[name] = [each.strip() for each in value.split(",")] if is_list else value
    try:
        validated(model, given, ErrorCode.INVALID_TERMS)
    except CheckError as error:
        remedy = "a parameter that is more than a value or a list of values needs terms in YAML"
        raise _invalid(f"{place}, {check}", f"{error} ({remedy})") from None
    return given


def _invalid(place: str, message: str) -> CheckError:
    return CheckError(ErrorCode.INVALID_TERMS, message, path=place)
