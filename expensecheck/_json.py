"""A caller's dict as the JSON that the rest of the product reads."""

import datetime as dt
import json
from collections.abc import Mapping
from decimal import Decimal


def as_json(stated: Mapping[str, object]) -> bytes:
    """A float is written by its shortest spelling, so 0.1 is exactly ten cents."""
    return json.dumps(stated, default=_plain).encode()


def _plain(value: object) -> object:
    match value:
        case Decimal():
            return f"{value:f}"
        case dt.date():
            return value.isoformat()
        case Mapping():
            return dict(value)
    raise TypeError(f"a {type(value).__name__} cannot be part of a claim or of terms")
