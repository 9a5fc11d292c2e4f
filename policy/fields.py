"""Field types that claims and terms share, and how their validation errors are worded."""

import datetime as dt
import re
from decimal import Decimal
from typing import Annotated, TypeVar

from pydantic import (
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    StringConstraints,
    ValidationError,
)
from pydantic_core import ErrorDetails

from policy.errors import CheckError, ErrorCode, json_path

_ISO_DATE = re.compile(r"[0-9]{4}-[0-9]{2}-[0-9]{2}")
_MOST_ERRORS_SHOWN = 5
_MOST_WHOLE_DIGITS = 19


Model = TypeVar("Model", bound=BaseModel)


class Frozen(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")


class Submitted(BaseModel):
    """Unknown keys are kept, so that the result can warn of them."""

    model_config = ConfigDict(frozen=True, extra="allow")


class Source(Frozen):
    """A row exactly as it stands in the input, and where it stands."""

    place: str
    text: str


def _iso_date(value: object) -> dt.date:
    # Pydantic alone would take a number for a Unix time.
    if type(value) is dt.date:
        return value
    if isinstance(value, str) and _ISO_DATE.fullmatch(value.strip()):
        try:
            return dt.date.fromisoformat(value.strip())
        except ValueError:
            raise ValueError(f"{value!r} is not a day in the calendar") from None
    raise ValueError(f"{value!r:.40} is not a date written as YYYY-MM-DD")


def integer_as_text(value: object) -> object:
    return str(value) if type(value) is int else value


def blank_as_none(value: object) -> object:
    return None if isinstance(value, str) and not value.strip() else value


def as_list(value: object) -> object:
    """A single text stands for a list with semicolons between its items."""
    if isinstance(value, str):
        return [each for each in value.split(";") if each.strip()]
    if type(value) is int:
        return [value]
    return () if value is None else value


def whole_number(value: object) -> object:
    # Converting 1e-999999999 to an integer would take minutes.
    is_vast = isinstance(value, Decimal) and abs(value.adjusted()) >= _MOST_WHOLE_DIGITS
    if isinstance(value, bool) or is_vast:
        raise ValueError(f"{value!s:.40} is not a usable whole number")
    return value


WholeNumber = Annotated[int, Field(gt=-(2**63), lt=2**63), BeforeValidator(whole_number)]
Date = Annotated[dt.date, BeforeValidator(_iso_date)]
OptionalDate = Annotated[Date | None, BeforeValidator(blank_as_none)]
Name = Annotated[
    str,
    StringConstraints(strip_whitespace=True, min_length=1, max_length=200),
    BeforeValidator(integer_as_text),
]
OptionalName = Annotated[Name | None, BeforeValidator(blank_as_none)]
Text = Annotated[str, BeforeValidator(lambda value: "" if value is None else value)]


def validated(model: type[Model], data: object, code: ErrorCode, *, at: str = "") -> Model:
    """Build a model, or raise an error that names the first fault and lists the next few."""
    try:
        return model.model_validate(data)
    except ValidationError as error:
        # A list whose only item is invalid is also reported as empty, which it is not.
        faults = (
            each for each in error.errors() if each["type"] != "too_short" or not each["input"]
        )
        (path, message), *others = (_fault(each, at) for each in faults)
    message += "".join(f"; {place}: {cause}" for place, cause in others[:_MOST_ERRORS_SHOWN])
    if len(others) > _MOST_ERRORS_SHOWN:
        message += f"; and {len(others) - _MOST_ERRORS_SHOWN} more"
    in_inline_terms = path.partition(".")[0] == "engagement"
    raise CheckError(ErrorCode.INVALID_TERMS if in_inline_terms else code, message, path=path)


def _fault(error: ErrorDetails, at: str) -> tuple[str, str]:
    wording = {
        "missing": "this key is required",
        "extra_forbidden": "unknown key",
        "model_type": "expected an object with keys",
        "tuple_type": "expected a list",
        "too_short": "at least one is required",
        "bool_parsing": "expected true or false",
        "int_parsing": "expected a whole number",
        "int_from_float": "expected a whole number",
        "string_type": "expected text",
        "string_too_short": "this may not be blank",
    }
    message = wording.get(error["type"], error["msg"].removeprefix("Value error, "))
    return json_path([at, *error["loc"]] if at else error["loc"]), message
