"""Sends a hosted model only the lines that the embedded reader is not sure of."""

import re
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass

from adapters.readers.base import Reader
from adapters.readers.embedded.counts import count_units
from adapters.readers.embedded.counts.tokens import RespeltTokens, any_of, phrase
from adapters.readers.embedded.counts.words import ORDINAL, WEEKDAY
from policy.claims.reading import ClaimReading, LineText, Reading
from policy.terms.categories import TREE, Category, lineage
from policy.text import folded

_SURE = 0.99
"""Above the prior of a coded category, so the description must bear the reading out."""

_QUANTITY = any_of(r"""
    \d\S* both pair couple twice several few each every all only just alone half extra another
    again further additional rest nights days weeks? weekend fortnight overnight
    cancel\w* refund\w* noshow
""")
_COMPANY = any_of(r"and & \+ with us we our team group colleagues guests people")
_LEGS = any_of(r"and & \+ then back via legs flights trips rides fares taxis")
_PIECES = any_of(r"and & \+ parcels packages copies sets boxes")
_COUNT_LIKE = {
    unit: phrase("|".join([_QUANTITY, WEEKDAY, ORDINAL, *wording]))
    for unit, wording in {
        None: [],
        "night": ["rooms"],
        "person": [_COMPANY],
        "person-day": [_COMPANY],
        "journey": [_LEGS],
        "item": [_PIECES],
    }.items()
}


@dataclass(frozen=True, slots=True)
class CascadeReader:
    embedded: Reader
    hosted: Reader

    @property
    def name(self) -> str:
        return f"{self.embedded.name}+{self.hosted.name}"

    @property
    def model(self) -> str:
        return f"{self.embedded.model}+{self.hosted.model}"

    @property
    def prompt_version(self) -> str:
        return f"{self.embedded.prompt_version}+{self.hosted.prompt_version}"

    def read(self, lines: Sequence[LineText], categories: Sequence[Category]) -> ClaimReading:
        first = self.embedded.read(lines, categories).readings
        offered = {category.name: category for category in categories}
        settled = {
            text.line: reading
            for text in lines
            if (reading := first.get(text.line)) and _is_sure(reading, text, offered)
        }
        rest = [text for text in lines if text.line not in settled]
        if not rest:
            return ClaimReading(settled)
        second = self.hosted.read(rest, categories)
        return ClaimReading({**second.readings, **settled}, second.usage)


def _is_sure(reading: Reading, text: LineText, offered: Mapping[str, Category]) -> bool:
    if reading.evidence and reading.evidence not in text.description:
        return True  # It rests on the merchant, which a hosted model is not sent.
    category = offered.get(reading.true_category or "")
    if category is None or reading.doubt or (reading.confidence or 0) < _SURE:
        return False
    details = {detail.name: detail.value for detail in reading.details}
    category = offered.get(details.get("category", ""), category)
    return not (
        _turns_on_the_terms(text.description, category, offered)
        or _lacks_a_detail(details.keys(), category, offered)
        or _may_hide_a_count(text, category.unit)
    )


def _turns_on_the_terms(description: str, read: Category, offered: Mapping[str, Category]) -> bool:
    """A hosted model understands a definition; the embedded reader only matches its words."""
    if read.name in TREE and read.definition != TREE[read.name].definition:
        return True
    rivals = offered.keys() - TREE.keys() - {read.name}
    return any(_stems(name) & _stems(description) for name in rivals)


def _lacks_a_detail(
    given: Collection[str], read: Category, offered: Mapping[str, Category]
) -> bool:
    """Whether the terms turn on a finer kind or a city that the embedded reader did not find."""
    has_kinds = any(each.parent == read.name for each in offered.values())
    by_place = any(offered[name].by_place for name in lineage(read.name) if name in offered)
    return (has_kinds and "category" not in given) or (by_place and "city" not in given)


def _stems(text: str) -> set[str]:
    return {word.removesuffix("s") for word in re.findall(r"\w{4,}", folded(text))}


def _may_hide_a_count(text: LineText, unit: str | None) -> bool:
    """Whether wording that could be a count lies outside what the grammar read."""
    if unit is None:
        return False
    unread = text.description
    if count := count_units(unread, unit, text.units):
        unread = f"{unread[: count.start]} {unread[count.end :]}"
    return bool(_COUNT_LIKE.get(unit, _COUNT_LIKE[None]).search(RespeltTokens.of(unread).text))
