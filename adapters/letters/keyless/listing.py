"""Which passages are put on the list, given the odds of each and where it stands."""

import re
from collections.abc import Hashable, Iterator, Sequence
from itertools import zip_longest

import numpy as np
from numpy.typing import NDArray

from adapters.letters.keyless.features import (
    holds_a_sum,
    names_an_expense,
    sounds_like_a_limit,
    with_lead_in,
)
from policy.letters.document import Passage

Scores = NDArray[np.float64]

# These seven are in log odds. A clause that is missed costs more than one that is listed in vain.
_LISTED_FROM = 0.4
_LISTED_WHATEVER_ITS_WORDING = 2.5
_TRUSTED_OFF_TOPIC_FROM = 1.0
_DOUBTED_FROM = -1.0
_UNDER_EXPENSES = 1.0
_BESIDE_A_CLAUSE = 0.7
_WORDED_AS_A_LIMIT = 1.0
_LONG_LIST = 40
_FEWEST_DOUBTS = 2
_MOST_DOUBTS = 10
_OBLIGES = re.compile(r"\b(?:must|shall|will)\b", re.IGNORECASE)


def candidates(passages: Sequence[Passage]) -> Iterator[Passage]:
    """A rule in capitals or bold type passes for a heading, but obliges or heads nothing."""
    for passage, following in zip_longest(passages, passages[1:]):
        if passage.kind != "heading":
            yield passage
            continue
        heads_nothing = following is None or (
            following.kind == "heading" and passage.text not in following.headings
        )
        states = holds_a_sum(passage) or _OBLIGES.search(passage.text)
        if states or (heads_nothing and sounds_like_a_limit(passage)):
            yield passage


def likely_clauses(passages: Sequence[Passage], odds: Scores) -> list[int]:
    """In a handbook everything is about travel, so there a passage must also limit something."""
    likely = [n for n in range(len(passages)) if odds[n] > _LISTED_FROM]
    if len(likely) <= _LONG_LIST:
        return likely
    return [
        n
        for n in likely
        if odds[n] > _LISTED_WHATEVER_ITS_WORDING or sounds_like_a_limit(passages[n])
    ]


def is_off_topic(passage: Passage, odds: float) -> bool:
    """A date for a budget reads much like one for a claim, and must not become a term."""
    context = (*passage.headings, with_lead_in(passage))
    return odds < _TRUSTED_OFF_TOPIC_FROM and not any(map(names_an_expense, context))


def doubtful_clauses(passages: Sequence[Passage], odds: Scores, likely: Sequence[int]) -> list[int]:
    """The best of the rest, by their odds and their place: about one for two likely clauses."""
    clauses = [passages[n] for n in likely]
    groups = {group for each in clauses for group in _groups(each)} | {x.text for x in clauses}
    has_terms = any(names_an_expense(each.text) for each in clauses)
    introductions = {each.lead_in for each in clauses}
    raised = {}
    for n in sorted(set(range(len(passages))) - set(likely)):
        passage = passages[n]
        is_under_expenses = any(map(names_an_expense, passage.headings))
        limits_an_expense = names_an_expense(with_lead_in(passage)) and sounds_like_a_limit(passage)
        if passage.text in introductions or not (
            is_under_expenses or (has_terms and limits_an_expense)
        ):
            continue
        if len(likely) > _LONG_LIST and not holds_a_sum(passage):
            continue
        raised[n] = (
            odds[n]
            + _UNDER_EXPENSES * is_under_expenses
            + _BESIDE_A_CLAUSE * bool(groups & {*_groups(passage), passage.lead_in})
            + _WORDED_AS_A_LIMIT * (sounds_like_a_limit(passage) - 0.5)
        )
    best = sorted((n for n in raised if raised[n] > _DOUBTED_FROM), key=lambda n: -raised[n])
    return best[: min(_FEWEST_DOUBTS + len(likely) // 2, _MOST_DOUBTS)]


def _groups(passage: Passage) -> list[Hashable]:
    """Its paragraph, and its list or table."""
    if passage.kind == "sentence":
        return [passage.paragraph]
    return [passage.paragraph, (passage.kind, passage.headings, passage.lead_in)]
