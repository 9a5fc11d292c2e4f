"""A firm's labelled lines, from its files and from its reviewers' answers."""

import csv
import json
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, ValidationError

from adapters.archive.records import ClaimFilter
from adapters.formats import Limits
from adapters.formats.encoding import file_lines
from policy.claims.claim import MOST_UNITS
from policy.errors import ExpenseCheckError
from policy.review.answer import standing
from policy.terms.categories import CategoryName
from policy.text import normalise

if TYPE_CHECKING:
    from adapters.ledger import Store

_REQUIRED = ("description", "true_category")
_MOST_FAULTS_SHOWN = 10


def _not_a_flag(value: object) -> object:
    if isinstance(value, bool):
        raise ValueError("must be a whole number")
    return value


_Units = Annotated[int, Field(ge=0, le=MOST_UNITS), BeforeValidator(_not_a_flag)]


class LabelledLine(BaseModel):
    model_config = ConfigDict(frozen=True)

    description: Annotated[str, Field(min_length=1)]
    true_category: CategoryName
    coded_category: CategoryName | None = None
    units: _Units = 1
    covered_units: _Units | None = None


def read_labelled(path: Path, limits: Limits) -> list[LabelledLine]:
    """Every line of a CSV or JSON Lines file, or an error that names the faulty rows."""
    rows = _csv_rows if path.suffix.lower() == ".csv" else _json_rows
    lines, faults = [], []
    for number, row in rows(path, limits):
        try:
            lines.append(_parse(row, limits))
        except ValueError as error:
            faults.append(f"{path}:{number}: {error}")
    if faults:
        more = len(faults) - _MOST_FAULTS_SHOWN
        rest = [f"and {more:,} more rows"] if more > 0 else []
        raise ExpenseCheckError("; ".join([*faults[:_MOST_FAULTS_SHOWN], *rest]))
    return lines


def answered_lines(store: "Store") -> list[LabelledLine]:
    """The latest answer for each line of every claim that the service still holds."""
    lines = []
    for record in store.claims.find(ClaimFilter()):
        # By content, as answers are applied: a resubmission may renumber a line.
        latest = standing(store.claims.answers(record.claim_id)).answers
        lines += [
            LabelledLine.model_validate(answer, from_attributes=True)
            for answer in latest.values()
            if answer.description.strip()
        ]
    return lines


def _json_rows(path: Path, limits: Limits) -> Iterator[tuple[int, str]]:
    numbered = enumerate(file_lines(path, limits), 1)
    return ((number, text) for number, text in numbered if text.strip())


def _csv_rows(path: Path, limits: Limits) -> Iterator[tuple[int, dict[Any, Any]]]:
    reader = csv.DictReader(file_lines(path, limits), strict=True)
    try:
        reader.fieldnames = [normalise(name).replace("-", "_") for name in reader.fieldnames or ()]
        for name in _REQUIRED:
            if reader.fieldnames.count(name) != 1:
                raise csv.Error(f"the comma-separated heading row needs one {name} column")
        for row in reader:
            if any(row.values()):
                yield reader.line_num, row
    except csv.Error as error:
        raise ExpenseCheckError(f"{path}:{reader.reader.line_num or 1}: {error}") from None


def _parse(row: str | dict[Any, Any], limits: Limits) -> LabelledLine:
    fields = _json_object(row) if isinstance(row, str) else row
    if None in fields:
        raise ValueError("the row has more cells than the heading; quote a cell that has a comma")
    given = {name: value for name, value in fields.items() if not _is_blank(value)}
    try:
        line = LabelledLine.model_validate(given)
    except ValidationError as error:
        raise ValueError(", ".join(map(_fault, error.errors()))) from None
    if len(line.description) > limits.max_description_chars:
        raise ValueError(f"description: over {limits.max_description_chars:,} characters")
    return line


def _json_object(text: str) -> dict[str, Any]:
    try:
        value = json.loads(text)
    except (ValueError, RecursionError):
        value = None
    if not isinstance(value, dict):
        raise ValueError("not a JSON object (a CSV file's name must end in .csv)")
    return value


def _is_blank(value: object) -> bool:
    return value is None or (isinstance(value, str) and not value.strip())


def _fault(error: Any) -> str:
    causes = {"missing": "missing or blank", "string_unicode": "not text; save the file as UTF-8"}
    cause = causes.get(error["type"], error["msg"].removeprefix("Value error, "))
    return f"{error['loc'][0]}: {cause}"
