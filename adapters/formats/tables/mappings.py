"""What a preset, a saved mapping file or the options say about a table."""

from collections.abc import Mapping
from functools import cache
from importlib.resources import files
from pathlib import Path
from typing import Annotated

from pydantic import AfterValidator, BeforeValidator, Field

from adapters.formats.encoding import decode
from adapters.formats.source import ReadOptions
from adapters.formats.tables.fields import fields
from adapters.parsing.amounts import DecimalMark
from adapters.parsing.dates import DateOrder
from adapters.parsing.strict_yaml import load_yaml
from policy.errors import CheckError, ErrorCode, UsageError
from policy.fields import Frozen, validated
from policy.money import CurrencyCode
from policy.text import folded

_MOST_BYTES = 1_000_000


def _field_name(name: str) -> str:
    if name not in fields():
        raise ValueError(f"{name!r:.40} is not a field; the fields are {', '.join(fields())}")
    return name


def _headings(value: object) -> object:
    return [value] if value and isinstance(value, str) else value or []


Headings = Annotated[tuple[str, ...], BeforeValidator(_headings)]


class TableMapping(Frozen):
    columns: dict[Annotated[str, AfterValidator(_field_name)], Headings] = Field(
        default_factory=dict
    )
    """The first of a field's headings that the table has is read. With none listed, none is."""
    categories: dict[Annotated[str, AfterValidator(folded)], str] = Field(default_factory=dict)
    currency: CurrencyCode | None = None
    date_order: DateOrder | None = None
    decimal_mark: DecimalMark | None = None
    html_descriptions: bool = False


class Preset(TableMapping):
    """Lists what an export may have, so unlike a user's mapping it may name absent headings."""

    recognised_by: Headings


@cache
def presets() -> Mapping[str, Preset]:
    folder = files(__package__).joinpath("presets")
    return {
        each.name.removesuffix(".yaml"): Preset.model_validate(
            load_yaml(each.read_text("utf-8"), each.name)[0]
        )
        for each in sorted(folder.iterdir(), key=lambda each: each.name)
    }


def chosen_mapping(options: ReadOptions) -> TableMapping | None:
    """What `--mapping` names, if anything. Raises `UsageError` for a wrong option."""
    try:
        for name in options.columns:
            _field_name(name)
    except ValueError as error:
        raise UsageError(f"--column: {error}") from None
    if options.mapping is None:
        return None
    return presets().get(options.mapping.casefold()) or _saved(Path(options.mapping))


def _saved(path: Path) -> TableMapping:
    try:
        with path.open("rb") as file:
            content = file.read(_MOST_BYTES + 1)
        if len(content) > _MOST_BYTES:
            raise CheckError(ErrorCode.TOO_LARGE, f"the file has over {_MOST_BYTES:,} bytes")
        documents = load_yaml(decode(content), path.name)
        only = documents[0] if len(documents) == 1 else None
        return validated(TableMapping, only, ErrorCode.MALFORMED)
    except OSError as error:
        known = ", ".join(presets())
        raise UsageError(f"--mapping {path}: {error.strerror}; the presets are {known}") from None
    except CheckError as error:
        raise UsageError(f"--mapping {path}: {error}") from None
