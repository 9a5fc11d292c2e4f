"""A file of engagements."""

import re
from collections.abc import Callable, Iterator
from functools import partial
from importlib import resources
from pathlib import Path
from typing import Any

from adapters.formats.documents import load_file
from adapters.formats.encoding import decode, file_text
from adapters.formats.grids import is_workbook
from adapters.formats.limits import Limits
from adapters.formats.source import InputFile, ReadOptions
from adapters.parsing.dates import parse_date
from adapters.parsing.json_spans import TERMS_TABLES, cite_rows, items, members, next_token
from adapters.parsing.strict_json import MOST_DEPTH, TOO_DEEP, load_json
from policy.errors import CheckError, ErrorCode
from policy.fields import validated
from policy.terms.engagement import Engagement

_OPENING_CHARS = 20_000
# No line of YAML or JSON terms has "category" as a cell of its own, outside a comment or a value.
_HEADINGS = re.compile(
    r"""(?:\A|[\r\n]) (?:[^\r\n:#]*[,;\t|])? [ "]*category[ "]* (?:[,;\t|][^\r\n:]*)? [\r\n]""",
    re.IGNORECASE | re.VERBOSE,
)
# The YAML scanner takes time by the square of the brackets that are open on one line.
_BRACKET_RUN = re.compile(rf"(?:[\[{{] ?){{{MOST_DEPTH + 2}}}")
_ROW = re.compile(r"(?:\[\d+\]\.)?\b(schedule|firm_policy)\[(\d+)\]")

LineOf = Callable[[int, str, int], object]
"""Given an engagement's position, a table's key and a row's position, the row's line."""


def load_terms(path: Path, limits: Limits) -> list[Engagement]:
    """Read engagements from YAML, JSON, CSV or XLSX. Errors name the file, and the key or row."""
    file = load_file(path, limits)
    try:
        return _read(file, ReadOptions(limits=limits), path)
    except CheckError as error:
        within = error.path.removeprefix(file.name).removeprefix(": ")
        place = f"{file.name}: {within}" if within else file.name
        raise CheckError(error.code, error.message, path=place) from None


def parse_terms(payload: bytes, engagement_id: str | None, limits: Limits) -> Engagement:
    """One engagement in JSON, which need not repeat an id that is given apart from it."""
    limits.enforce("max_claim_bytes", len(payload))
    text = decode(payload)
    data = load_json(text)
    if isinstance(data, dict):
        cite_rows(data, text, next_token(text, 0), TERMS_TABLES)
        data.setdefault("engagement_id", engagement_id)
    terms = validated(Engagement, data, ErrorCode.INVALID_TERMS)
    if engagement_id is not None and terms.engagement_id != engagement_id.strip():
        message = f"the terms name {terms.engagement_id}, but were sent for {engagement_id:.200}"
        raise CheckError(ErrorCode.INVALID_TERMS, message, path="engagement_id")
    return terms


def starting_terms() -> str:
    """Commented YAML that loads as it is."""
    return resources.files(__package__).joinpath("template.yaml").read_text("utf-8")


def _read(file: InputFile, options: ReadOptions, path: Path) -> list[Engagement]:
    suffix = path.suffix.lower()
    if not is_workbook(file) and suffix not in (".csv", ".tsv"):
        text = file_text(file, options)
        if not _HEADINGS.search(text, 0, _OPENING_CHARS):
            if suffix == ".json":
                return list(_engagements(_json_entries(text, path.name), partial(_json_line, text)))
            entries = _yaml_entries(text, path.name)
            return list(_engagements(entries, partial(_yaml_line, entries)))

    from adapters.formats.terms.sheet import read_terms_sheets

    return read_terms_sheets(file, options, cited_as=path.name)


def _json_entries(text: str, file_name: str) -> list[Any]:
    data = load_json(text)
    opening = next_token(text, 0)
    if isinstance(data, dict):
        cite_rows(data, text, opening, TERMS_TABLES, f"{file_name}: ")
    if not isinstance(data, list):
        return [data]
    for index, (start, _) in enumerate(items(text, opening)):
        if isinstance(data[index], dict):
            cite_rows(data[index], text, start, TERMS_TABLES, f"{file_name}: [{index}].")
    return data


def _yaml_entries(text: str, file_name: str) -> list[Any]:
    from adapters.parsing.strict_yaml import load_yaml

    if _BRACKET_RUN.search(text):
        raise CheckError(ErrorCode.MALFORMED, TOO_DEEP)
    documents = load_yaml(text, file_name)
    entries = [x for each in documents for x in (each if isinstance(each, list) else [each])]
    for entry in entries:
        _spell_out_dates(entry)
    return entries


def _spell_out_dates(terms: object) -> None:
    """A person may type "1 Jan 2026". A date with two readings is left, to be refused."""
    if not isinstance(terms, dict):
        return
    tables = (terms[key] for key in TERMS_TABLES if isinstance(terms.get(key), list))
    for row in (terms, *(row for table in tables for row in table if isinstance(row, dict))):
        for key in ("start", "end", "from", "until"):
            text = row.get(key)
            if isinstance(text, str) and len(days := set(parse_date(text).values())) == 1:
                row[key] = days.pop().isoformat()


def _json_line(text: str, engagement: int, table: str, row: int) -> int:
    start = next_token(text, 0)
    if text[start] == "[":
        start = list(items(text, start))[engagement][0]
    start = list(items(text, dict(members(text, start))[table]))[row][0]
    return text.count("\n", 0, start) + 1


def _yaml_line(entries: list[Any], engagement: int, table: str, row: int) -> str:
    return str(entries[engagement][table][row]["source"]["place"].rpartition(":")[2])


def _with_lines(error: CheckError, line_of: Callable[[str, int], object]) -> CheckError:
    """Put its line before each row that the error names."""

    def placed(found: re.Match[str]) -> str:
        try:
            return f"line {line_of(found[1], int(found[2]))}, {found[0]}"
        except (LookupError, TypeError, ValueError, AttributeError):  # It is no row of keys.
            return found[0]

    path, message = (_ROW.sub(placed, each) for each in (error.path, error.message))
    return CheckError(error.code, message, path=path)


def _engagements(entries: list[Any], line_of: LineOf) -> Iterator[Engagement]:
    if not entries:
        raise CheckError(ErrorCode.INVALID_TERMS, "the file holds no engagements")
    seen = set()
    for index, entry in enumerate(entries):
        at = f"[{index}]" if len(entries) > 1 else ""
        try:
            terms = validated(Engagement, entry, ErrorCode.INVALID_TERMS, at=at)
        except CheckError as error:
            raise _with_lines(error, partial(line_of, index)) from None
        path = f"{at}.engagement_id".removeprefix(".")
        if terms.engagement_id is None:
            raise CheckError(ErrorCode.INVALID_TERMS, "this key is required", path=path)
        if terms.engagement_id in seen:
            message = f"{terms.engagement_id} is listed more than once"
            raise CheckError(ErrorCode.INVALID_TERMS, message, path=path)
        seen.add(terms.engagement_id)
        yield terms
