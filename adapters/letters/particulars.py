"""An engagement's id, client, matter, period and currency, where the documents state them plainly.

A wrong period or matter would query every claim, so whatever is doubtful is left out.
"""

import datetime as dt
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from adapters.parsing.currencies import RECEIPT_CURRENCY, currencies_of
from adapters.parsing.dates import find_dates
from policy.letters.document import Passage
from policy.letters.resolve import ClassifiedDocument

_OPENING_PASSAGES = 40


def _words(pattern: str) -> re.Pattern[str]:
    return re.compile(pattern, re.IGNORECASE)


_THE_WORK = r"engagement|agreement|contract|appointment|assignment|retention|retainer|work order"
_OF_THE_WHOLE = _words(
    rf"\b(?:term|period|duration|{_THE_WORK}|retains?|services|you(?:.ll| will) (?:start|begin))\b"
)
_OF_A_PART = _words(
    r"[$£€%]|\b(?:rates?|fees?|prices?|insurance|phase|stage|option\w*|pilot|season|leave|audit of"
    r"|(?:fiscal|financial) year|hotels?|lodging|nights?|warranty|previous|prior|dated|review of)\b"
)
_OPENS = _words(
    r"\b(?:from|between|commenc\w+|begin\w*|start\w*|effect\w*|term|period|duration|dates?)\b"
)
_CLOSES = _words(
    r"^\W*(?:to|and|[-–—])\W*$|^\s*[-–—]\s*$"
    r"|\b(?:through|until|till|(?:end|expir|terminat|finish|conclud|complet)\w*)\b[\w ,]{0,25}$"
)
_FIRST_DAY = _words(r"\b(?:start|commencement) date\W*(?:is\W*)?$")
_LAST_DAY = _words(r"\b(?:end|expiry|expiration) date\W*(?:is\W*)?$")
_THE_END = rf"\b(?:term|period|{_THE_WORK}|(?:end|expiry|expiration|completion) date)\b"
_MOVES_THE_END = _words(
    rf"{_THE_END}[^.]{{0,80}}\b(?:extended|renewed|(?:now|shall|will) (?:ends?|expires?|runs?))\b"
    rf"|\b(?:extend|renew|extension of)\w*\b[^.]{{0,30}}{_THE_END}"
    r"|\b(?:end|expiry|expiration|completion) date\b"
)
_RENEWS_ITSELF = _words(r"automatic\w* (?:be )?(?:renew|extend)|(?:renew|extend)\w* automatic")

_NAME = r"[A-Z][\w&'’.-]*(?: (?:(?:of|&|for) )?[A-Z][\w&'’.-]*){0,7}(?:, (?:Inc|LL[CP]|Ltd)\.?)?"
_THE_CLIENT = "(?:Client|Customer|Buyer|Owner|Purchaser|Authority|Company|Bank|City|Council|Trust)"
_LABEL = "(?:Client|Customer|Buyer|Owner)(?: name)?"
_CLIENTS = (
    re.compile(rf"^{_LABEL}\s*[:|]\s*({_NAME})(?:$|[,;]| \()"),
    re.compile(
        rf"(?!Between|This|The |{_LABEL} )\b({_NAME})(?:,(?:(?! and )[^()]){{1,60}})?"
        rf" \((?:the )?.{_THE_CLIENT}.\)"
    ),
)
_BESIDE_A_NUMBER = re.compile(rf"({RECEIPT_CURRENCY}) ?(?=[0-9])|(?<=[0-9]) ?({RECEIPT_CURRENCY})")
_CURRENCY_NAMES = {
    "USD": r"(?:U\.?S\.?|United States) (?:dollars|currency|funds)",
    "CAD": "Canadian (?:dollars|currency|funds)",
    "AUD": "Australian dollars",
    "NZD": "New Zealand dollars",
    "SGD": "Singapore dollars",
    "HKD": "Hong Kong dollars",
    "GBP": "sterling",
    "EUR": "euros?",
    "CHF": "Swiss francs",
}
_NAMED = re.compile(
    "|".join(rf"\b(?P<{code}>{code}|(?i:{name}))\b" for code, name in _CURRENCY_NAMES.items())
)
_LEAD_OVER_OTHER_CURRENCIES = 3


class Particular(NamedTuple):
    key: str
    value: str | dt.date
    passage: Passage


def particulars(documents: Sequence[ClassifiedDocument]) -> Iterator[Particular]:
    """The main document comes first."""
    if reference := documents[0].reference:
        yield Particular("engagement_id", reference.text, reference.passage)
    contracts = [each for each in documents if each.kind in ("letter", "guidelines")]
    yield from _client(contracts)
    matters = {x.text: x for each in reversed(documents) for x in each.matters}
    if len(matters) == 1 and any(each.matters for each in contracts):
        yield from (Particular("matter", text, x.passage) for text, x in matters.items())
    if contracts:
        yield from _period(contracts[0], [x for x in documents if x.kind == "amendment"])


def currency_of(limits: Sequence[Passage], everything: Sequence[Passage]) -> Particular | None:
    """That of the limits. A bare "$" is settled only where the documents say which dollar."""
    signs = list(_signs(limits)) or list(_signs(everything))
    named = [
        ((x.lastgroup or "",), each) for each in everything for x in _NAMED.finditer(each.text)
    ]
    certain = [each for each in (*named, *_signs(everything)) if len(each[0]) == 1]
    uses: Counter[str] = Counter()
    for codes, _ in signs or named:
        settled = {code for (code,), _ in certain if code in codes}
        uses[settled.pop() if len(settled) == 1 else ""] += 1
    (code, most), (_, next_most), *_ = *uses.most_common(2), ("", 0), ("", 0)
    if not code or most < next_most * _LEAD_OVER_OTHER_CURRENCIES:
        return None
    return next(Particular("currency", code, at) for codes, at in certain if codes == (code,))


def _signs(passages: Sequence[Passage]) -> Iterator[tuple[tuple[str, ...], Passage]]:
    for passage in passages:
        for match in _BESIDE_A_NUMBER.finditer(passage.text):
            if codes := currencies_of(match[1] or match[2]):
                yield codes, passage


def _client(contracts: Sequence[ClassifiedDocument]) -> Iterator[Particular]:
    for passage in (x for each in contracts for x in each.document.passages[:_OPENING_PASSAGES]):
        text = " | ".join(cell.text for cell in passage.cells) or passage.text
        if match := next(filter(None, (each.search(text) for each in _CLIENTS)), None):
            yield Particular("client", match[1][:200], passage)
            return


def _period(
    contract: ClassifiedDocument, amendments: Sequence[ClassifiedDocument]
) -> Iterator[Particular]:
    passages = contract.document.passages
    stated = [day for passage in passages for day in _bounds(passage)]
    starts, ends = ({x.value: x for x in stated[::-1] if x.key == key} for key in ("start", "end"))
    if len(starts) != 1 or len(ends) != 1:
        return
    [start], [end] = starts.values(), ends.values()
    if str(end.value) <= str(start.value):
        return
    yield start
    later = (x for each in amendments for x in each.document.passages)
    is_moved = any(_MOVES_THE_END.search(each.text) for each in later)
    if not (is_moved or any(_RENEWS_ITSELF.search(each.text) for each in passages)):
        yield end


def _bounds(passage: Passage) -> Iterator[Particular]:
    """A labelled first or last day, or both days of "from … to …"."""
    position, opening = 0, None
    for found in find_dates(passage.text):
        before, position = passage.text[position : found.start], found.end
        readings = set(found.readings.values())
        day = readings.pop() if len(readings) == 1 else None
        if day and opening and _CLOSES.search(before):
            yield Particular("start", opening, passage)
            yield Particular("end", day, passage)
        elif day and (_FIRST_DAY.search(before) or _LAST_DAY.search(before)):
            yield Particular("start" if _FIRST_DAY.search(before) else "end", day, passage)
        lead = before[-100:]
        opens = _OF_THE_WHOLE.search(lead) and _OPENS.search(lead) and not _OF_A_PART.search(lead)
        opening = day if opens else None
