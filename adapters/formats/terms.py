"""A file of engagements."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from adapters.formats.encoding import as_bytes, decode, file_lines
from adapters.formats.json_spans import TERMS_TABLES, cite_rows, items, next_token
from adapters.formats.limits import Limits
from adapters.formats.strict_json import load_json
from policy.errors import CheckError, ErrorCode
from policy.fields import validated
from policy.terms import Engagement


def load_terms(path: Path, limits: Limits) -> list[Engagement]:
    """Read one engagement or a list of them, from YAML or JSON. Errors name the file and key."""
    content = as_bytes("".join(file_lines(path, limits)))
    load = _json_entries if path.suffix.lower() == ".json" else _yaml_entries
    try:
        return list(_engagements(load(decode(content), path.name)))
    except CheckError as error:
        place = f"{path}: {error.path}" if error.path else str(path)
        raise CheckError(error.code, error.message, path=place) from None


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
    from adapters.formats.strict_yaml import load_yaml

    documents = load_yaml(text, file_name)
    return [entry for each in documents for entry in (each if isinstance(each, list) else [each])]


def _engagements(entries: list[Any]) -> Iterator[Engagement]:
    if not entries:
        raise CheckError(ErrorCode.INVALID_TERMS, "the file holds no engagements")
    seen = set()
    for index, entry in enumerate(entries):
        at = f"[{index}]" if len(entries) > 1 else ""
        terms = validated(Engagement, entry, ErrorCode.INVALID_TERMS, at=at)
        path = f"{at}.engagement_id".removeprefix(".")
        if terms.engagement_id is None:
            raise CheckError(ErrorCode.INVALID_TERMS, "this key is required", path=path)
        if terms.engagement_id in seen:
            message = f"{terms.engagement_id} is listed more than once"
            raise CheckError(ErrorCode.INVALID_TERMS, message, path=path)
        seen.add(terms.engagement_id)
        yield terms
