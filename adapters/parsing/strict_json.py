"""JSON read exactly: no floats, no repeated keys, nothing that could not be written out again."""

import json
import re
from collections import Counter
from decimal import Decimal, InvalidOperation
from typing import Any, NoReturn

from policy.errors import CheckError, ErrorCode

MOST_DEPTH = 64
TOO_DEEP = f"values are nested more than {MOST_DEPTH} deep"

_OPENING = re.compile(r"\s*[{\[]")
_SURROGATE_ESCAPE = re.compile(r"\\u[dD][89a-fA-F]")


def looks_like_json(text: str) -> bool:
    return _OPENING.match(text) is not None


def load_json(text: str) -> Any:
    try:
        value = _DECODER.decode(text)
    except json.JSONDecodeError as error:
        place = f"line {error.lineno}, column {error.colno}"
        raise _malformed(f"not valid JSON: {error.msg.removesuffix(' at')}", place) from None
    except RecursionError:
        raise _malformed(TOO_DEEP) from None
    except (ValueError, InvalidOperation):
        raise _malformed("a number has too many digits") from None
    if text.count("{") + text.count("[") > MOST_DEPTH:
        _require_shallow(value)
    if _SURROGATE_ESCAPE.search(text):
        _require_whole_characters(value)
    return value


def _malformed(message: str, path: str = "") -> CheckError:
    return CheckError(ErrorCode.MALFORMED, message, path=path)


def _object(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    members = dict(pairs)
    if len(members) < len(pairs):
        [(key, _)] = Counter(key for key, _ in pairs).most_common(1)
        raise _malformed(f"the key {key!r:.60} appears more than once in one object")
    return members


def _not_a_number(word: str) -> NoReturn:
    raise _malformed(f"not valid JSON: {word} is not a number")


def _require_shallow(value: Any) -> None:
    level = [value] if isinstance(value, dict | list) else []
    for _ in range(MOST_DEPTH):
        level = [
            child
            for parent in level
            for child in (parent.values() if isinstance(parent, dict) else parent)
            if isinstance(child, dict | list)
        ]
    if level:
        raise _malformed(TOO_DEEP)


def _require_whole_characters(value: Any) -> None:
    try:
        json.dumps(value, ensure_ascii=False, default=str).encode()
    except UnicodeEncodeError as error:
        half = ord(error.object[error.start])
        raise _malformed(f"the escape \\u{half:x} is only half of a character") from None


_DECODER = json.JSONDecoder(
    parse_float=Decimal, parse_constant=_not_a_number, object_pairs_hook=_object
)
