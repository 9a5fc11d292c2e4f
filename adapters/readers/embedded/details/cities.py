"""The city where the money was spent. Using this opens the gazetteer."""

import re
from collections.abc import Iterator

from adapters.readers.embedded.evidence import Span
from adapters.readers.embedded.roles import WordRole
from adapters.readers.embedded.wording import LineWording
from policy.quoted import QuotedDetail
from policy.terms.places import country_code, place_of, population_of, state_code

_WELL_KNOWN = 100_000
_LONGEST_NAME = 4
_SHORT_NAMES = frozenset({"nyc"})
_NEVER = """
    january february march april may june july august september october november december advance
    hotel airport city centre center central downtown town office room person total full lieu
    transit court university college union hospital station terminal summer winter spring the
"""
_ONLY_AFTER_IN = """
    reading mobile nice bath split orange independence surprise enterprise commerce liberty
    providence concord buffalo phoenix derby cork sale deal male salem mesa aurora corona delta
    victoria charlotte florence regina alexandria elizabeth eugene irving gilbert chandler jackson
    madison lincoln hamilton preston warren norman tyler kent carmen sofia adelaide savannah david
    george nancy mary santos lopez columbia hilton sheraton marina plaza metro bar batman tours
    paradise sunrise midland richmond hampton garland frisco mercedes toyota fontana lakewood
"""
_NEVER_CITIES, _ORDINARY_WORDS = frozenset(_NEVER.split()), frozenset(_ONLY_AFTER_IN.split())
_NOT_WHERE = frozenset(
    {"to", "from", "via", "for", "with", "re", "of", "about", "before", "after", "between", "by"}
    | {"mr", "mrs", "ms", "dr", "project", "client", "near", "outside", "new"}
)
_PART_OF_TOWN = frozenset({"airport", "downtown", "city", "central", "midtown", "centre", "center"})
_NOT_THE_PLACE = re.compile(
    r"['’]s\b|\s*(?:->|→|>)|[-–/][^\W\d]|\s+(?:to(?!\s+(?:attend|see|meet|visit)\b)|street|st|road|rd|avenue|ave"
    r"|square|house|team|client|matter|case|deal|project|colleagues?|style|flight|train)\b",
    re.IGNORECASE,
)
_QUALIFIER = re.compile(r",\s*([A-Z][A-Za-z]+(?: [A-Z][a-z]+)?)\b")
_JOINED = re.compile(r"\.? |-")


def city_in(wording: LineWording) -> QuotedDetail | None:
    """None for a route, or wherever two cities could be meant."""
    places = list(_places(wording))
    spent_in = [each for each in places if _is_where(wording, *each)]
    spans = [_with_qualifier(wording, first, last) for first, last in spent_in]
    spans = [each for each in spans if not any(x.start < each.start < x.end for x in spans)]
    names = [wording.description[start:end] for start, end in spans]
    if len({place_of(name) for name in names}) != 1:
        return None
    for first, last in places:
        if (first, last) not in spent_in and _is_joined(wording, first, last, spans[0]):
            return None
    return QuotedDetail("city", names[0], names[0])


def _places(wording: LineWording) -> Iterator[tuple[int, int]]:
    """The first and last words of each name of a city, the longest at each place."""
    first = 0
    while first < len(wording.words):
        ends = range(min(first + _LONGEST_NAME, len(wording.words)) - 1, first - 1, -1)
        last = next((last for last in ends if _is_a_city(wording, first, last)), None)
        if last is not None:
            yield first, last
        first = (first if last is None else last) + 1


def _is_a_city(wording: LineWording, first: int, last: int) -> bool:
    description = wording.description
    name = description[wording.starts[first] : wording.ends[last]]
    key = " ".join(wording.words[first : last + 1])
    gaps = (description[wording.ends[at] : wording.starts[at + 1]] for at in range(first, last))
    if key in _NEVER_CITIES or (len(key) <= 3 and key not in _SHORT_NAMES):
        return False
    if "0" in key or not all(map(_JOINED.fullmatch, gaps)):
        return False
    capitalised = name[0].isupper() and description[wording.starts[last]].isupper()
    before = wording.words[first - 1] if first else ""
    if before == "in" and capitalised and not description.isupper():
        return population_of(name) > 0
    if not (capitalised or before in ("in", "hotel")) or key in _ORDINARY_WORDS:
        return False
    return population_of(name) >= _WELL_KNOWN


def _is_where(wording: LineWording, first: int, last: int) -> bool:
    description = wording.description
    before = wording.word_before(first)
    if before in _NOT_WHERE or wording.roles[first] is WordRole.DENIED:
        return False
    if description[: wording.starts[first]].endswith(("-", "–", ">")):
        return False
    if _NOT_THE_PLACE.match(description, wording.ends[last]) and before != "in":
        return False
    if any(each.first <= first and last <= each.last for each in wording.concepts):
        return False  # A brand, such as Boston Pizza.
    lodging = [each for each in wording.concepts if each.concept.kind == "bed"]
    if _is_a_name(wording, last + 1, last):
        if _area(description[wording.starts[last + 1] : wording.ends[last + 1]]):
            return False  # "Paris TX" is not the Paris that its name alone would give.
        follows = wording.words[last + 1] in _PART_OF_TOWN or any(
            x.first == last + 1 and (x.concept.telling or x in lodging) for x in wording.concepts
        )
        return follows or before == "in" or any(each.last == first - 1 for each in lodging)
    if before == "in" or not _is_a_name(wording, first - 1, first - 1):
        return True
    # After another capitalised word it may be a surname, unless that word is what was bought.
    return before in _PART_OF_TOWN or any(each.last == first - 1 for each in wording.concepts)


def _is_a_name(wording: LineWording, position: int, gap_after: int) -> bool:
    """Whether a word is capitalised, and only a space follows the word at `gap_after`."""
    if not 0 <= position < len(wording.words):
        return False
    gap = wording.description[wording.ends[gap_after] : wording.starts[gap_after + 1]]
    return gap == " " and wording.description[wording.starts[position]].isupper()


def _is_joined(wording: LineWording, first: int, last: int, span: Span) -> bool:
    """Whether another city makes a route or a list with the one at `span`."""
    start, end = wording.starts[first], wording.ends[last]
    between = wording.description[min(end, span.end) : max(start, span.start)]
    return between.strip().lower() in ("to", "-", "–", "/", "->", "→", ">", "and", "&")


def _with_qualifier(wording: LineWording, first: int, last: int) -> Span:
    """The state or country belongs to the name: "London, Ontario"."""
    start, end = wording.starts[first], wording.ends[last]
    qualifier = _QUALIFIER.match(wording.description, end)
    return Span(start, qualifier.end() if qualifier and _area(qualifier[1]) else end)


def _area(name: str) -> bool:
    if len(name) <= 3 and not name.isupper():
        return False
    return bool(country_code(name) or any(state_code(name, each) for each in ("US", "CA", "AU")))
