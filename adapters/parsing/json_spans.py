"""Where values stand in JSON text, so that a row can be cited exactly as it was written."""

import json
import re
from collections.abc import Iterator, Mapping
from typing import Any

Tables = Mapping[str, "Tables | None"]
"""The keys that lead to lists of rows. None marks such a list."""

TERMS_TABLES: Tables = {"schedule": None, "firm_policy": None}
CLAIM_TABLES: Tables = {"lines": None, "engagement": TERMS_TABLES}

# Only a value's extent matters here, so numbers stay text and no object is kept.
_scan = json.JSONDecoder(parse_float=str, parse_int=str, object_pairs_hook=len).raw_decode
_SEPARATOR = re.compile(r"\s*[,:]?\s*")


def value_end(text: str, start: int) -> int:
    return _scan(text, start)[1]


def next_token(text: str, position: int) -> int:
    """Skip spaces and one comma or colon."""
    separator = _SEPARATOR.match(text, position)
    return separator.end() if separator else position


def items(text: str, start: int) -> Iterator[tuple[int, int]]:
    """The extent of each item of the valid JSON list that opens at `start`."""
    start = next_token(text, start + 1)
    while text[start] != "]":
        end = value_end(text, start)
        yield start, end
        start = next_token(text, end)


def members(text: str, start: int) -> Iterator[tuple[str, int]]:
    """Each key of the object that opens at `start`, and where its value starts."""
    position = next_token(text, start + 1)
    while text[position] == '"':
        key, end = _scan(text, position)
        position = next_token(text, end)
        yield key, position
        position = next_token(text, value_end(text, position))


def cite_rows(data: dict[str, Any], text: str, start: int, tables: Tables, at: str = "") -> int:
    """Give a `source` to each row that has none, and return where the object ends.

    `data` is the already decoded object that opens at `start`.
    """
    position = next_token(text, start + 1)
    for key, value in data.items():
        position = next_token(text, value_end(text, position))
        inner = tables.get(key)
        if inner and isinstance(value, dict):
            position = cite_rows(value, text, position, inner, f"{at}{key}.")
        elif key in tables and isinstance(value, list):
            position = _cite_list(value, text, position, f"{at}{key}")
        else:
            position = value_end(text, position)
        position = next_token(text, position)
    return position + 1


def _cite_list(rows: list[Any], text: str, opening: int, at: str) -> int:
    end = opening + 1
    for index, (start, end) in enumerate(items(text, opening)):
        row = rows[index]
        if isinstance(row, dict) and row.get("source") is None:
            row["source"] = {"place": f"{at}[{index}]", "text": text[start:end]}
    return next_token(text, end) + 1
