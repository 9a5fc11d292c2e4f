"""The words that a claim is found by. A search is cut into words in the same way."""

import json
import re
import unicodedata
from collections.abc import Iterator

from adapters.archive.records import ClaimRecord
from policy.results.result import Result

_SEARCHED_KEYS = frozenset({"claimant", "client", "merchant", "description", "amount"})
_LONGEST_WORD = 40
_MOST_CHARACTERS = 200_000  # PostgreSQL indexes at most a megabyte for a row.
_UNSPACED = "\u0e00-\u0e7f\u3040-\u9fff"  # Thai, Japanese and Chinese: each sign counts as a word.
_WORD = re.compile(
    r"(?P<whole>\d{1,3}(?:[,.]\d{3})+|\d+)(?:[.,](?P<cents>\d{1,2}))?(?![^\W_])"
    rf"|[{_UNSPACED}]|[^\W_{_UNSPACED}]+"
)
_ACCENTS_AND_APOSTROPHES = re.compile("[\u0300-\u036f'’]")


def words_in(text: str) -> list[str]:
    """Whatever their case and accents. `$1,234.50` and `1234,5` are one and the same word."""
    plain = _ACCENTS_AND_APOSTROPHES.sub("", unicodedata.normalize("NFKD", text).casefold())
    words: list[str] = []
    for piece in dict.fromkeys(plain.split()):
        if piece.isascii() and piece.isalpha():  # Most are, and need no pattern.
            words.append(piece)
        else:
            words += map(_word, _WORD.finditer(piece))
    return list(dict.fromkeys([word[:_LONGEST_WORD] for word in words]))


def words_of(record: ClaimRecord, payload: bytes | None, result: Result | None) -> str:
    """With a space between them."""
    texts = [record.claim_id, record.client, record.engagement_id]
    if result:
        texts += [result.claimant, f"{result.totals.claimed:f}"]
        texts += [f"{line.description} {line.amount:f}" for line in result.lines]
    try:
        texts += _stated_texts(json.loads(payload or b"{}", parse_float=str, parse_int=str))
    except (ValueError, RecursionError):
        if payload and not result:
            texts.append(payload.decode(errors="replace"))
    return " ".join(words_in(" ".join(filter(None, texts))[:_MOST_CHARACTERS]))


def _word(match: re.Match[str]) -> str:
    if match["whole"] is None:
        return match[0]
    cents = (match["cents"] or "").rstrip("0")
    return match["whole"].replace(",", "").replace(".", "") + (f"x{cents}" if cents else "")


def _stated_texts(claim: object) -> Iterator[str]:
    """Not through the claim's model: one that failed or waits must be found too."""
    lines = claim.get("lines") if isinstance(claim, dict) else None
    for part in (claim, *(lines if isinstance(lines, list) else ())):
        if isinstance(part, dict):
            yield from (v for k, v in part.items() if k in _SEARCHED_KEYS and isinstance(v, str))
