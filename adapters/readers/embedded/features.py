"""What the model sees in a description. Each cue keeps its place, so that it can be quoted."""

import re
from collections.abc import Iterator, Mapping, Sequence
from enum import StrEnum
from functools import lru_cache
from itertools import combinations, pairwise
from typing import NamedTuple

from adapters.readers.embedded.lexicon import Mention, Word, mentions, words_of

# How much each kind of cue counts before training, chosen by cross-validation.
WORD = 0.6
PAIR = 0.5
SPELLING = 1.1
CONCEPT = 0.5
CONCEPT_PAIR = 0.25
HEAD = 0.5

_MOST_PAIRED = 8
_LONGEST_WORD = 24
_CLAUSE_BREAK = re.compile(r"[,;:()!?\n—]|\.\s|\s[-–]|[-–]\s")
_DENIALS = frozenset(
    {"no", "not", "non", "nor", "never", "without", "nobody", "none", "nothing", "neither"}
    | {"instead", "than", "excl", "excluding", "excludes", "wasn", "weren", "didn", "isn", "couldn"}
)
_SETTINGS = frozenset(
    {"after", "before", "during", "following", "between", "because", "ahead", "about", "re"}
    | {"to", "from", "at", "near", "on", "for", "incl", "including", "regarding", "while"}
    | {"inc", "includes", "as", "until"}
)
_RESUMPTIONS = frozenset({"but", "so", "just", "only"})
_COMPANY = frozenset({"with", "w", "and", "plus", "incl", "including", "for", "took", "hosted"})
_FILLERS = frozenset({"the", "a", "an", "our", "my", "s", "0", "two", "three", "four", "of"})
_ELSEWHERE = re.compile(
    r"\b(separately|elsewhere|another (claim|line)|not (claimed|included|charged|taken|available)"
    r"|excluded|removed|sold out|declined|unavailable|paid (for )?by|was full"
    r"|too (dear|expensive)|not (approved|used|invited|present)|unused|turned down|never cleared"
    r"|(did not|didn.t) (attend|join|come)|own cards?"
    r"|clients? (had )?(already )?(left|gone|cancell?ed))\b",
    re.IGNORECASE,
)


class WordRole(StrEnum):
    """The part that a word plays in "taxi (subject) to the hotel (setting), no meal (denied)"."""

    SUBJECT = "subject"
    SETTING = "setting"
    DENIED = "denied"


class Cue(NamedTuple):
    """Features of equal value that come from one span of the description."""

    names: tuple[str, ...]
    value: float
    start: int
    end: int


def cues(description: str) -> list[Cue]:
    words = words_of(description)
    roles = list(roles_of(description, words))
    return [*_word_cues(words, roles), *_concept_cues(words, roles)]


def roles_of(description: str, words: Sequence[Word]) -> Iterator[WordRole]:
    breaks = [found.end() for found in _CLAUSE_BREAK.finditer(description)]
    position = 0
    for start, end in pairwise([0, *breaks, len(description)]):
        aside = end - start < len(description) and _ELSEWHERE.search(description, start, end)
        role = WordRole.DENIED if aside else WordRole.SUBJECT
        while position < len(words) and words[position].start < end:
            text = words[position].text
            yield role
            if text in _DENIALS:
                role = WordRole.DENIED
            elif text in _RESUMPTIONS:
                role = WordRole.SUBJECT
            elif text in _SETTINGS and role is WordRole.SUBJECT:
                role = WordRole.SETTING
            position += 1


def _word_cues(words: Sequence[Word], roles: Sequence[WordRole]) -> Iterator[Cue]:
    # A long description should not be surer than a short one merely for being long.
    scale = max(len(words), 4) ** -0.25
    for (text, start, end), role in zip(words, roles, strict=True):
        if role is WordRole.DENIED:
            yield Cue((f"denied {text}",), WORD * scale, start, end)
            continue
        yield Cue((f"word {text}", f"{role} {text}"), WORD * scale, start, end)
        if grams := _spelling(text[:_LONGEST_WORD]):
            yield Cue(grams, SPELLING * scale * len(grams) ** -0.5, start, end)
    for left, right in pairwise(words):
        yield Cue((f"pair {left.text} {right.text}",), PAIR * scale, left.start, right.end)


@lru_cache(maxsize=8192)
def _spelling(word: str) -> tuple[str, ...]:
    padded = f"<{word}>"
    return tuple(padded[at : at + n] for n in (3, 4, 5) for at in range(len(padded) - n + 1))


def _concept_cues(words: Sequence[Word], roles: Sequence[WordRole]) -> Iterator[Cue]:
    spans: dict[str, tuple[int, int]] = {}
    affirmed: dict[str, tuple[int, int]] = {}
    named = list(mentions(words))
    for mention in named:
        name, role = mention.concept.name, roles[mention.first]
        span = words[mention.first].start, words[mention.last].end
        spans.setdefault(f"concept {name} {role}", span)
        if role is WordRole.DENIED:
            continue
        if not affirmed:
            spans[f"concept {name} first"] = span
        if _is_company(mention, words):
            spans.setdefault(f"concept {name} company", span)
        spans.setdefault(f"concept {name}", span)
        affirmed.setdefault(name, span)
    for name, span in spans.items():
        yield Cue((name,), CONCEPT, *span)
    yield from _head_cues(words, roles, named, spans)
    for left, right in combinations(list(affirmed)[:_MOST_PAIRED], 2):
        both = " ".join(sorted((left, right)))
        yield Cue((f"concepts {both}",), CONCEPT_PAIR, affirmed[left][0], affirmed[right][1])


def _head_cues(
    words: Sequence[Word],
    roles: Sequence[WordRole],
    named: Sequence[Mention],
    spans: Mapping[str, tuple[int, int]],
) -> Iterator[Cue]:
    """The kind of thing bought, and every concept in its light.

    "Client" matters to a dinner and not to a taxi; "first class" to a flight and not to a train.
    """
    things = [m for m in named if m.concept.kind and roles[m.first] is not WordRole.DENIED]
    if not things:
        return
    head = next((m for m in things if roles[m.first] is WordRole.SUBJECT), things[0])
    # In a compound such as "hotel dinner", the last noun is the thing.
    for later in things:
        if later.first == head.last + 1 and _are_joined(words, head, later):
            head = later
    kind, span = head.concept.kind, (words[head.first].start, words[head.last].end)
    yield Cue((f"head {kind}", f"head {kind} {roles[head.first]}"), HEAD, *span)
    if all(thing.concept.kind == kind for thing in things):
        yield Cue((f"only {kind}",), HEAD, *span)
    for name, place in spans.items():
        yield Cue((f"head {kind} {name}",), HEAD * 0.5, *place)


def _are_joined(words: Sequence[Word], left: Mention, right: Mention) -> bool:
    return words[right.first].start - words[left.last].end == 1


def _is_company(mention: Mention, words: Sequence[Word]) -> bool:
    """Tells "with the client" from "at the client"."""
    before = (word.text for word in reversed(words[max(mention.first - 4, 0) : mention.first]))
    return next((text for text in before if text not in _FILLERS), None) in _COMPANY
