"""An engagement's first and last day."""

import datetime as dt
import re
from calendar import monthrange
from collections.abc import Iterable, Iterator, Sequence

from adapters.letters.engagement.stated import StatedKey, under_columns, words
from adapters.parsing.dates import MONTH_NAME, ORDERS, DateOrder, find_dates
from policy.letters.document import ClientDocument, Passage
from policy.letters.resolve import ClassifiedDocument

_THE_WORK = (
    r"engagement|agreement|(?:sub)?contract|appointment|assignment|retention|retainer|subaward"
    r"|(?:work|task) order|order form|statement of work|sow|call-off|consultancy"
)
_OF_THE_WHOLE = words(
    rf"\b(?:term|period|duration|{_THE_WORK}|retains?|engages?|services|project dates"
    r"|(?:the|our|your) (?:work|project)|you(?:.ll| will) (?:start|begin))\b"
)
_OF_A_PART = words(
    r"[$£€%]|\b(?:rates?|fees?|prices?|insurance|phase|stage|option\w*|pilot|season|leave|audit of"
    r"|(?:fiscal|financial) year|hotels?|lodging|nights?|warranty|previous|prior|dated|review of"
    r"|milestones?|deliverables?|prime|renewal|the (?:master|framework)|records|statements"
    r"|(?:budget|notice|billing|reporting|trial|review|accounting|tax|blackout|transition)"
    r" period)\b"
)
_IS_A_GUESS = words(r"\b(?:anticipated|estimated|expected|proposed|target|tentative)\b")
_OPENS = words(
    r"\b(?:from|between|commenc\w+|begin\w*|start\w*|effect\w*|term|period|duration|dates?)\b"
)
_CLOSES = words(
    r"^\W*(?:to|and|thru|(?:up )?to and including|[-–—])\W*$|^\s*[-–—]\s*$"
    r"|\b(?:through|until|till|(?:end|expir|terminat|finish|conclud|complet)\w*)\b[\w ,:]{0,25}$"
    r"|\b(?:runs?|continues?) to $"
)
_SUBJECT = (
    rf"(?:^|[:.,] )(?:the|this|our|your) (?:initial )?(?:(?:{_THE_WORK}) )?"
    rf"(?:term|period of performance|services|work|project|{_THE_WORK})(?: period)?"
    rf"(?: (?:of|under) (?:this|the|our|your) (?:{_THE_WORK}))?(?: \([^()]*\))?"
    r" (?:shall |will |is to )?"
)
_IS = r"(?: \([^()]*\))?\W*(?:(?:is|shall be|will be|means)\W*)?$"
_FIELD = rf"(?:^|[.;|] |  |\b(?:the|{_THE_WORK}|order|project|services?|term|performance) )"
_TAKES_EFFECT = r"(?:(?:is|be|becomes?) effective|takes? effect|comes? into (?:force|effect))"
_ON = r"(?: on| from| as of| with effect from)?(?: the| this)? $"
_CUES = {
    "start": words(
        rf"{_FIELD}(?:(?:start|commencement) date|date of commencement){_IS}"
        rf"|^(?:start|commencement)s?(?::|  )\s*$|{_SUBJECT}(?:commence|begin|start)s?{_ON}"
    ),
    "end": words(
        rf"{_FIELD}(?:end|expiry|expiration|completion|termination) date{_IS}"
        rf"|^(?:end|expiry|expire)s?(?::|  )\s*$"
        rf"|{_SUBJECT}(?:(?:commence|begin|start|{_TAKES_EFFECT})[^.;]{{0,120}}\band"
        r"(?:,[^,]*,)? (?:shall |will )?)?(?:(?:end|expire|terminate|conclude)s?(?: on)?"
        r"|(?:continue|remain|run)s?(?: in [a-z ]{5,25})? (?:until|through|to))(?: the)? $"
    ),
    "effective": words(
        rf"{_FIELD}effective date{_IS}"
        rf"|{_SUBJECT}(?:is [a-z ]{{4,25}} effective|{_TAKES_EFFECT}){_ON}"
    ),
}
_DEFINED = words(
    r"\s*\((?:the )?\W(?:sow |order )?(?:(?P<start>start|commencement)|effective) date\W\)"
)
_FROM_THE_EFFECTIVE_DATE = words(
    r"\b(?:(?:commenc|begin|start)\w* (?:on|as of)|from) the (?:sow |order )?effective date"
)
_COUNTS = {
    "one": 1,
    "two": 2,
    "three": 3,
    "four": 4,
    "five": 5,
    "six": 6,
    "seven": 7,
    "eight": 8,
    "nine": 9,
    "ten": 10,
    "eleven": 11,
    "twelve": 12,
    "eighteen": 18,
    "twenty-four": 24,
}
_SPAN = (
    rf"(?P<count>[1-9][0-9]?|{'|'.join(_COUNTS)})(?: \([0-9]+\))?[ -](?P<unit>week|month|year)s?\b"
    r"(?!['’]| (?:notice|after|following|before|thereafter|or))"
)
_LASTS = words(
    r"(?:\bfor (?:an? (?:(?:initial |fixed )?(?:period|term) of )?)?|\blasts? "
    rf"|\b(?:term|duration)(?: of this \w+)?(?::\s*|  | is | (?:shall|will) be )){_SPAN}"
)
_NAMES_THE_START = words(
    r"\b(?:commenc|begin|start)\w*|\beffective date|^(?:initial |contract )?(?:term|duration)\b"
)
_OPEN_ENDED = words(
    r"automatic\w* (?:be )?(?:renew|extend)|(?:renew|extend)\w* automatic|auto-?renew"
    r"|\brenew\w* for (?:successive|further|additional)|\b(?:month.to.month|year.to.year)\b"
    r"|\bcontinu\w+ thereafter|\bthereafter (?:\w+ ){0,2}(?:continu|until)"
    r"|whichever is (?:the )?later"
)
_THE_END = rf"\b(?:term|period|{_THE_WORK}|(?:end|expiry|expiration|completion) date)\b"
_MOVES_THE_END = words(
    rf"{_THE_END}[^.]{{0,80}}\b(?:extended|renewed|(?:now|shall|will) (?:ends?|expires?|runs?))\b"
    rf"|\b(?:extend|renew|extension of)\w*\b[^.]{{0,30}}{_THE_END}"
    r"|\b(?:end|expiry|expiration|completion|termination) date\b|\bperiod of performance\b"
)
_DAY_OF = words(r"(?<=[0-9])(?:st|nd|rd|th)? day of\b")
_DAY_AND_MONTH = rf"(?:\d\d?(?:st|nd|rd|th)? {MONTH_NAME}|{MONTH_NAME} \d\d?(?:st|nd|rd|th)?)"
_SHARES_A_YEAR = words(
    rf"\b({_DAY_AND_MONTH})(?= ?(?:to|through|until|and|[-–—]) ?{_DAY_AND_MONTH},? (20\d\d))"
)
_LONGEST_LABEL = 40


def period_of(
    contract: ClassifiedDocument, amendments: Sequence[ClientDocument]
) -> Iterator[StatedKey]:
    passages = contract.document.passages
    days = _days(passages)
    if contract.kind != "letter" and not any(x.key == "end" for x in days):
        return  # The day on which standing guidelines start is no engagement's.
    starts, ends, effective = (_distinct(x for x in days if x.key == key) for key in _CUES)
    if not starts and (ends or any(_FROM_THE_EFFECTIVE_DATE.search(x.text) for x in passages)):
        starts = [x._replace(key="start") for x in effective if len(effective) == 1]
    if len(starts) == 1 and not ends:
        ends = _distinct(_ends_by_length(starts[0], passages))
    if len(starts) > 1 or len(ends) > 1:
        return
    if starts and ends and str(ends[0].value) <= str(starts[0].value):
        return
    yield from starts
    is_moved = any(_MOVES_THE_END.search(x.text) for each in amendments for x in each.passages)
    if not (is_moved or any(_OPEN_ENDED.search(each.text) for each in passages)):
        yield from ends


def _distinct(days: Iterable[StatedKey]) -> list[StatedKey]:
    return list({each.value: each for each in reversed(list(days))}.values())


def _days(passages: Sequence[Passage]) -> list[StatedKey]:
    """Columns of dates count only where nothing else does, since most are of a timetable."""
    # One date such as 28/02/2027 shows how the document writes the rest.
    written = [x for each in passages for x in find_dates(each.text) if x.separator and x.readings]
    orders = [order for order in ORDERS if all(order in each.readings for each in written)]
    in_text: list[StatedKey] = []
    in_columns: list[StatedKey] = []
    label = ""
    for passage in passages:
        heading = "".join(passage.headings[-1:])
        if _OF_THE_WHOLE.search(heading) or not _OF_A_PART.search(heading):
            in_text += _bounds(passage.text, label, passage, orders)
            if not _OF_A_PART.search(fields := " | ".join(under_columns(passage))):
                in_columns += _bounds(fields, "", passage, orders)
        label = passage.text if len(passage.text) <= _LONGEST_LABEL else ""
    return in_text or in_columns


def _bounds(
    text: str, label: str, passage: Passage, orders: Sequence[DateOrder]
) -> Iterator[StatedKey]:
    """A day that is called the first or the last, or both days of "from … to …"."""
    text = _SHARES_A_YEAR.sub(r"\1 \2", _DAY_OF.sub("", text))
    if label and re.match(rf"(?i:from )?(?:[0-9]|(?i:{MONTH_NAME}) [0-9])", text):
        text = f"{label.rstrip(':')}: {text}"
    position, opening = 0, None
    for found in find_dates(text):
        before, position = text[position : found.start], found.end
        readings = {found.readings[x] for x in orders or ORDERS if x in found.readings}
        day = readings.pop() if len(readings) == 1 else None
        lead = before[-100:]
        is_of_a_part = bool(_OF_A_PART.search(lead))
        if day and opening and _CLOSES.search(before) and not is_of_a_part:
            yield StatedKey("start", opening, passage)
            yield StatedKey("end", day, passage)
        elif day and not _IS_A_GUESS.search(lead):
            if defined := _DEFINED.match(text, position):
                yield StatedKey("start" if defined["start"] else "effective", day, passage)
            elif not is_of_a_part:
                yield from (StatedKey(x, day, passage) for x in _cued(before, text[position:]))
        opens = _OF_THE_WHOLE.search(lead) and _OPENS.search(lead) and not is_of_a_part
        opening = day if opens else None


def _cued(before: str, after: str) -> list[str]:
    if keys := [key for key, cue in _CUES.items() if cue.search(before[-300:])]:
        return ["start"] if keys == ["effective"] and _LASTS.search(after) else keys
    lead = before[-100:]
    starts = re.search(r"\b(?:from|(?:commenc|beginn|start)ing(?: on)?)(?: the)? $", lead)
    return (
        ["start"] if starts and _OF_THE_WHOLE.search(lead) and _LASTS.search(lead + after) else []
    )


def _ends_by_length(start: StatedKey, passages: Sequence[Passage]) -> Iterator[StatedKey]:
    """Twelve months from 1 March end with February."""
    first = dt.date.fromisoformat(str(start.value))
    for passage in passages:
        if not (length := _LASTS.search(passage.text)):
            continue
        lead = passage.text[: length.start("count")]
        is_of_the_term = _OF_THE_WHOLE.search(lead) and _NAMES_THE_START.search(lead)
        if (passage is start.passage or is_of_the_term) and not _OF_A_PART.search(lead):
            count = _COUNTS.get(length["count"].lower()) or int(length["count"])
            last = _after(first, count, length["unit"].lower()) - dt.timedelta(days=1)
            span = passage.text[length.start("count") : length.end()]
            said = f"The last day, {last}, was counted from “{span}” in {passage.basis.place}."
            yield StatedKey("end", last, passage, said)


def _after(day: dt.date, count: int, unit: str) -> dt.date:
    if unit == "week":
        return day + dt.timedelta(weeks=count)
    years, month = divmod(day.month - 1 + count * (12 if unit == "year" else 1), 12)
    first = dt.date(day.year + years, month + 1, 1)
    return first + dt.timedelta(days=min(day.day - 1, monthrange(first.year, first.month)[1]))
