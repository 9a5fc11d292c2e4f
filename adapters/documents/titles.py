"""Telling a title from a statement, where no type or markup does."""

import re

_SMALL_WORDS = frozenset(
    {
        "a",
        "an",
        "and",
        "at",
        "by",
        "for",
        "from",
        "in",
        "of",
        "on",
        "or",
        "per",
        "the",
        "to",
        "with",
    }
)
_STATES = re.compile(
    r"\b(?:is|are|be|was|were|has|have|shall|must|will|may|can|should|do|does|not|no|never|only"
    r"|we|you|appl(?:y|ies)|requires?|needs?|use|book|keep)\b",
    re.IGNORECASE,
)
_FIGURE_OR_PAUSE = re.compile(r"[$£€%]|\d{3}|: \S|[;,]$")


def is_title(text: str) -> bool:
    """Whether it is a few words with capitals, as "Travel and Lodging" is."""
    if len(text) > 100 or _FIGURE_OR_PAUSE.search(text):
        return False
    words = re.findall(r"[^\W\d_][\w'’-]*", text)
    if not 0 < len(words) <= 10 or (text.endswith(".") and _STATES.search(text)):
        return False
    return words[0][0].isupper() and all(x[0].isupper() or x in _SMALL_WORDS for x in words)


def is_caption(text: str) -> bool:
    """Whether it is a title, or a few words that state nothing, as "Local travel." does."""
    is_brief = len(text.split()) <= 4 and text[:1].isupper()
    return is_title(text) or (
        is_brief and not re.search(r"[\d;,:]", text) and not _STATES.search(text)
    )
