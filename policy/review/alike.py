"""Items that one decision is likely to cover."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from policy.results.result import LineResult, Result
from policy.results.verdicts import Clause
from policy.review.concerns import Concern, concerns_among
from policy.review.items import ItemKind
from policy.review.marks import MarkedItem, Review

_OF_A_CATEGORY = frozenset({Clause.CATEGORY_SCHEDULE, Clause.PER_UNIT_CAP})


class Likeness(NamedTuple):
    engagement_id: str | None
    currency: str
    concern: Concern | None
    """None for a rule that could not be checked."""
    subject: str
    """A line's category, or a finding's check. Empty if the category has no bearing."""
    skipped: tuple[Clause, ...] = ()
    """The rules that could not be checked, where that is the whole concern."""


class ClaimItem(NamedTuple):
    result: Result
    marked: MarkedItem


def like_items(reviews: Iterable[Review], only: Concern | None) -> dict[Likeness, list[ClaimItem]]:
    """The unsettled items, in groups. The largest group comes first."""
    groups = defaultdict(list)
    for each in _unsettled(reviews):
        if only in concerns_among([each.marked.item]):
            groups[_likeness(each)].append(each)
    return dict(sorted(groups.items(), key=lambda group: -len(group[1])))


def _unsettled(reviews: Iterable[Review]) -> Iterator[ClaimItem]:
    return (ClaimItem(review.result, each) for review in reviews for each in review.unsettled)


def _likeness(each: ClaimItem) -> Likeness:
    item, whose = each.marked.item, (each.result.engagement_id, each.result.currency)
    if not isinstance(item.about, LineResult):
        return Likeness(*whose, "finding", item.about.check)
    category = item.about.true_category or item.about.coded_category
    if item.kind is ItemKind.QUESTION:
        return Likeness(*whose, "question", category)
    if item.kind is ItemKind.QUERY:
        return Likeness(*whose, item.verdict, category)
    skipped = item.about.unchecked
    return Likeness(*whose, None, category if _OF_A_CATEGORY.intersection(skipped) else "", skipped)
