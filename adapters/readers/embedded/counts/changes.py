"""What became of a plan. "Booked 4, stayed 2" is two, and so is "4 booked, 2 cancelled"."""

import re
from dataclasses import replace

from adapters.readers.embedded.counts.masks import hide
from adapters.readers.embedded.counts.reading import Line, Reading, Rule, find
from adapters.readers.embedded.counts.tokens import any_of, phrase
from adapters.readers.embedded.counts.words import (
    MODIFIERS,
    NO_NOUN,
    NUMBER,
    ORDINAL,
    ORDINALS,
    WORD,
    within,
)

_PLANNED = any_of("""
    booked reserved ordered planned invited expected approved quoted? estimated? scheduled budgeted
    rsvps? rsvp'd originally allowed sought requested booking reservation meant
""")
_HAPPENED = any_of("""
    came attended ate dined stayed flown flew taken used turned_up showed(?:_up)? sat_down present
    made_it charged billed invoiced remain(?:ed)? travell?ed went
""")
_LOST = any_of(
    """
    cancelled refunded voided credited reversed noshow dropped unused waived withdrew pulled_out
    called_off comped duplicates? personal off_sick
    (?:never|not|didn't|wasn't|weren't|couldn't)_(?:be_)?
""".replace(
        "(?:be_)?",
        r"(?:be_)?(?:come|came|show|turn|attend|make|used?|taken|flown|needed|"
        r"ticketed|charged|sent|printed|stayed|arrived?d?)",
    )
)
_CHANGED = any_of(
    "cut reduced shortened extended increased grew rose changed amended down up trimmed"
)
_AUXILIARY = (
    r"(?:(?:that|was|were|had|has|have|been|got|did|could|later|then|actually|of them) ){0,3}"
)

_MENTIONS_A_LOSS = phrase(f"{_LOST}|less|minus|cancellation|never|0|no|none|nobody|not|didn't")
_MENTIONS_A_PLAN = phrase(_PLANNED)
_PAID_ANYWAY = phrase(
    r"(?:still|but|and|was|were) (?:was |were )?(?:charged|billed|payable)|charged (?:anyway|in full)"
    r"|non ?refundable|no refund"
)
_NOTHING_HAPPENED = phrase(
    r"(?:0|no) (?:nights?|journeys?|flights?|trips?|items?|copies|meals?) (?:was |were )?"
    r"(?:actually )?(?:stayed|used|taken|flown|sent|printed|eaten)"
    r"|(?:never|did not|didn't) (?:actually )?(?:stay(?:ed)?|travel(?:led|ed)?|fly|flew|arrived?|go ahead)"
    r"|(?:nobody|no 1|none of us) (?:came|attended|stayed|travell?ed|ate|flew|turned up|showed)"
    rf"|(?:all|both|whole|entire|everything) {within(4)}(?:cancelled|refunded|called off)"
    r"|cancelled (?:in full|entirely|outright|altogether)|not flown|none (?:was |were )?(?:used|taken|flown)"
    r"|nothing (?:was )?(?:sent|printed|shipped|used|flown|eaten|collected)"
)
_CANCELLATION_FEE = phrase(r"(?:cancellation|noshow) (?:fee|charge|penalty)")
_CANCELLED = phrase("cancelled|cancellation|noshow|called off|refunded|postponed|vacated|adjourned")
_WENT_ON = phrase("instead|rebooked|reissued|replacement|so|after|except|before this|extra")


class Changes:
    """Reads outcomes and losses for one unit, whose nouns a writer will often leave out."""

    def __init__(self, noun: str, rule: Rule) -> None:
        self._rule = rule
        things = rf"(?: {MODIFIERS}{noun})"
        number = rf"({NUMBER})(?:{things}|{NO_NOUN})"
        self._outcome = phrase(
            rf"{_CHANGED} {within(4)}(?:from {NUMBER} {within(2)})?to {number}"
            rf"|(?:should (?:read|be)|so|=|total(?: of| :)?|making|makes|actual(?:ly)?(?: :)?) {number}"
            rf"|(?:stayed|used|took|flew|charged|billed|paid|claiming|ordered|attended)"
            rf"(?: only| just)?(?: for)?(?: only| just| the first)? ({NUMBER}){NO_NOUN}"
            rf"|(?:only|just|the first|remaining) ({NUMBER}){NO_NOUN}"
            rf"|({NUMBER}){things}? (?:in (?:all|total)|total|altogether|all told|(?:with|including) me)"
            rf"|({NUMBER}) (?:of us )?{_AUXILIARY}{_HAPPENED}"
        )
        self._part = phrase(
            rf"({NUMBER}|half){things}? (?:out )?of (?:the |my |our )?({NUMBER})(?! day )"
        )
        self._loss = phrase(
            rf"(?:less|minus) (?:the )?({NUMBER})"
            rf"|({NUMBER}|a(?= noshow)|(?:last|first|final)(?= {noun} ))(?: of (?:them|those|these|which))?"
            rf"(?: {MODIFIERS}(?:{noun}|{WORD}s))? {_AUXILIARY}{_LOST}"
            rf"|(?:cancelled|refunded|credited)(?: for)? {number}"
        )
        self._last_lost = phrase(rf"({ORDINAL}) {within(7)}{_LOST}")
        self._plan = phrase(
            rf"{_PLANNED} (?:was |were |a table |to stay )?(?:for |of )?({NUMBER})"
            rf"|({NUMBER}){things}? {_AUXILIARY}(?:originally )?{_PLANNED}"
        )

    def count(self, line: Line) -> Reading | None:
        """Count with the unit's own rule, and then correct for what the line says happened."""
        if part := self._part_of_whole(line):
            return part
        mentions_a_loss = _MENTIONS_A_LOSS.search(line.text)
        loss = self._loss.search(line.text) if mentions_a_loss else None
        rest = _without(line, loss)
        reading = self._rule(rest)
        if outcome := self._final(rest, reading):
            return outcome
        plan = self._plan.search(rest.text) if _MENTIONS_A_PLAN.search(rest.text) else None
        if plan and (actual := self._rule(_without(rest, plan))):
            return (
                actual.or_else(reading.units)
                if reading
                and reading.rule != "sum"
                and (reading.units not in {actual.units, Reading.at(plan, "plan").units})
                else actual
            )
        if not mentions_a_loss:
            return reading
        if loss and (whole := reading or (plan and Reading.at(plan, "plan"))):
            return _subtract(line, whole, loss, planned=bool(plan))
        return self._all_but_the_last(line, reading) or _nothing(line, reading) or reading

    def _final(self, line: Line, reading: Reading | None) -> Reading | None:
        """ "Cut to four", "17 came", "six in all"."""
        outcomes = list(self._outcome.finditer(line.text))
        if not outcomes:
            return None
        outcome = Reading.at(outcomes[-1], "outcome")
        if reading and reading.start < outcome.end and outcome.start < reading.end:
            if reading.rule.count("-x-") or reading.rule in {"party", "guests", "repeated"}:
                return (
                    None
                    if reading.end >= outcome.end and reading.units >= outcome.units
                    else outcome.or_else(reading.units)
                )
        return outcome.or_else(*(Reading.at(match, "outcome").units for match in outcomes))

    def _part_of_whole(self, line: Line) -> Reading | None:
        """ "Four of the six trips", unless the four are the ones that fell away."""
        match = self._part.search(line.text) if " of " in line.text else None
        if match is None:
            return None
        whole = int(match[2])
        part = whole // 2 if match[1] == "half" else int(match[1])
        if part >= whole:
            return None
        if _FELL_AWAY.match(line.text, match.end()) or _SOMEONE_ELSE.search(
            line.text, 0, match.end()
        ):
            return Reading.at(match, "part", whole - part)
        return Reading.at(match, "part", part).doubted(_ARE_GUESTS.match(line.text, match.end()))

    def _all_but_the_last(self, line: Line, reading: Reading | None) -> Reading | None:
        """ "The third night was cancelled"."""
        match = self._last_lost.search(line.text)
        if match is None or _PAID_ANYWAY.search(line.text):
            return None
        kept = ORDINALS.index(match[1]) + 1
        if reading and reading.units != kept + 1:
            return None
        return Reading.at(match, "cancelled", kept).doubted(not reading and line.stated > kept + 1)


_FELL_AWAY = phrase(rf"{within(4)}{_LOST}")
_ARE_GUESTS = phrase(rf"{within(3)}(?:from|client|guests)")
_SOMEONE_ELSE = phrase(
    rf"(?:client (?:paid|picked up|covered)|cancelled|refunded)(?: for)? {NUMBER}"
)


def _without(line: Line, match: re.Match[str] | None) -> Line:
    return replace(line, text=hide(line.text, *match.span())) if match else line


_ALREADY_NET = phrase(
    rf"only|just|{_HAPPENED}|actually|after|net|further|more|other|first {NUMBER}"
)


def _subtract(line: Line, whole: Reading, loss: re.Match[str], *, planned: bool) -> Reading:
    number = loss[loss.lastindex or 0]
    lost = Reading.at(loss, "cancelled", int(number) if number.isdecimal() else 1)
    left = whole.joined(lost, max(whole.units - lost.units, 0), "cancelled")
    if _PAID_ANYWAY.search(line.text):
        return whole.or_else(left.units)
    if planned or loss[1]:
        return left
    if (
        lost.units >= whole.units
        or lost.start < whole.start
        or _ALREADY_NET.search(line.text, 0, lost.end)
    ):
        return whole
    # "Dinner for 4, 2 cancelled" may give the number before the loss or after it.
    return (
        whole
        if whole.units + lost.units == line.stated
        else left.doubted(not left.allows(line.stated) and whole.units != line.stated)
    )


def _nothing(line: Line, reading: Reading | None) -> Reading | None:
    """ "Trip cancelled, never stayed". A fee alone may still be claimed as one unit."""
    if not _CANCELLED.search(line.text):
        return None
    if nothing := find(_NOTHING_HAPPENED, line, "all-cancelled", 0):
        if reading is None or reading.start < nothing.end:
            return nothing.doubted(_WENT_ON.search(line.text, nothing.end))
        return None
    fee = find(_CANCELLATION_FEE, line, "all-cancelled", 0)
    return fee.doubted() if fee and reading is None else None
