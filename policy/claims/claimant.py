"""Recognising one person's name, however it is spelt out."""

import json
import re

from policy.errors import UsageError
from policy.text import folded, normalise

_JSON_ESCAPES = re.compile(r"(?:\\u[0-9a-fA-F]{4}|\\[\\\"/bfnrt])+")
_SHORTEST_PART = 3


class ClaimantName:
    """Letter case, spacing and punctuation are set aside, as the checks across claims do."""

    def __init__(self, name: str) -> None:
        self._normal = normalise(name)
        if not self._normal:
            raise UsageError("give the claimant's name as the claims state it")
        parts = self._normal.split("-")
        self._whole = _as_words(r"[\W_]+".join(parts))
        telling = [part for part in parts if len(part) >= _SHORTEST_PART]
        self._any_part = _as_words("|".join(telling)) if telling else self._whole

    def is_same_as(self, claimant: str | None) -> bool:
        return claimant is not None and normalise(claimant) == self._normal

    def is_in(self, text: str) -> bool:
        """The text may be JSON, with its escapes."""
        return bool(self._whole.search(_plain(text)))

    def is_partly_in(self, text: str) -> bool:
        return bool(self._any_part.search(_plain(text)))


def _as_words(pattern: str) -> re.Pattern[str]:
    return re.compile(rf"(?<![^\W_])(?:{pattern})(?![^\W_])")


def _plain(text: str) -> str:
    return folded(_JSON_ESCAPES.sub(lambda escapes: json.loads(f'"{escapes[0]}"'), text))
