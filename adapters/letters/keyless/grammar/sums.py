"""What each sum of money is: a cap, a ceiling, or the threshold for a receipt or an approval."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise

from adapters.letters.keyless.grammar.conditions import doubts, place_doubts, whens
from adapters.letters.keyless.grammar.mentions import Quantity
from adapters.letters.keyless.grammar.subjects import (
    TRAVEL,
    every_subject,
    excepted,
    named,
    subject_around,
    subject_of,
    unknown_subject,
)
from adapters.letters.keyless.grammar.surroundings import Sense, Subject, Surroundings, sense
from adapters.letters.keyless.grammar.wording import EXPENSES, PLACES, Wording
from policy.letters.clauses import Statement, StatementKind
from policy.letters.figures import Figure

_SEPARATORS = (r";", r",\s(?:and|or|but)\b", r",\s|\s(?:and|or|but)\s|\(", r"\||\s")
_MEASURED = {
    "night": ("hotel",),
    "mile": ("mileage", "motorcycle-mileage", "bicycle-mileage", "taxi"),
    "km": ("mileage", "motorcycle-mileage", "bicycle-mileage", "taxi"),
    "page": ("photocopies", "colour-copies", "fax", "scanning", "transcripts"),
}
"""What a unit can be for, likeliest first."""
_MEALS = ("breakfast", "lunch", "dinner")
_FIRST_MILES = re.compile(r"\bfirst\s$", re.IGNORECASE)
_FOR = re.compile(r"(?:\s(?:per|an?|each)\s\w+)*\)?\s(?:for|on|towards?|in)\s(?:\w+\s)?")
_LONGEST_LABEL = 6


def read_sums(wording: Wording, around: Surroundings) -> Iterator[Sense]:
    """A part that leaves its expense or its unit unsaid takes that of the part before."""
    subject, unit = None, None
    for part in _parts(wording):
        [amount] = part.sums
        own = _subject(part, amount)
        unit = next(iter(part.names("unit")[::-1]), unit if _fits(own, unit) else None)
        subject = own or subject
        yield _read(part, wording, amount.figure(around.passage), subject, unit, around)


def read_borrowed_sum(wording: Wording, figure: Figure, around: Surroundings) -> Sense:
    """For a clause whose sum is printed in another."""
    lists = named(wording)
    subject = subject_of(wording, lists[0], any_cabin=False) if lists else None
    unit = next(iter(wording.names("unit")), None)
    return _read(wording, wording, figure, subject, unit, around)


def _parts(wording: Wording) -> list[Wording]:
    """One for each sum. Whether words go with the sum before or after is told by the last."""
    sums, owned = wording.sums, (*EXPENSES, *PLACES, "elsewhere", "grade")
    trails = bool(wording.part(sums[-1].end, wording.end).all(*owned))
    cuts = []
    for a, b in pairwise(sums):
        marks = (list(re.compile(x).finditer(wording.whole, a.end, b.start)) for x in _SEPARATORS)
        found = next(filter(None, marks), None)
        is_last = trails or _FOR.match(wording.whole, a.end)
        cuts.append(found[-1 if is_last else 0].start() if found else b.start)
    return wording.cut(cuts)


def _subject(part: Wording, amount: Quantity) -> Subject | None:
    lists = named(part)
    after = [x for x in lists if _FOR.fullmatch(part.whole, amount.end, x[0].start)]
    before = [x for x in lists if x[0].start < amount.start]
    # "Meals: dinner, $40" is about dinner.
    finer = [x for x in before if x[-1].name in (*_MEALS, "colour-copies")]
    chosen = next(iter(after or finer[::-1] or before or lists), None)
    if chosen and chosen[0].name in ("meals", "photocopies") and chosen in finer:
        chosen = chosen[1:]
    return subject_of(part, chosen, any_cabin=False) if chosen else None


def _fits(subject: Subject | None, unit: str | None) -> bool:
    names = _MEASURED.get(unit or "")
    return not (subject and names) or subject.categories[0] in (names or ())


def _read(
    part: Wording,
    whole: Wording,
    figure: Figure,
    subject: Subject | None,
    unit: str | None,
    around: Surroundings,
) -> Sense:
    periods = part.names("period") or (
        [] if unit or part.says("single") else whole.names("period") * (len(whole.sums) < 2)
    )
    is_general = subject is None or set(TRAVEL) <= set(subject.categories)
    if whole.says("fee") and not unit and is_general and not whole.all("expenses"):
        return Sense()
    if (
        periods
        and not unit
        and not part.says("single")
        and not (periods == ["engagement"] and whole.says("receipt"))
    ):
        return _ceiling(part, figure, None if is_general else subject, periods, whole)
    for scope in (part, whole, around.lead_in):
        is_bounded = any(x.bound for x in part.sums) or around.passage.kind != "sentence"
        is_cap = unit not in (None, "item", "journey") or (
            not is_general and any(x.bound == "up-to" for x in part.sums)
        )
        if scope.says("receipt") and is_bounded and (not is_cap or around.kind == "receipt"):
            return _threshold("receipt", part, figure, None if is_general else subject)
        if scope.says("approval") and not is_cap and (is_bounded or is_general):
            return _threshold(
                "approval",
                part,
                figure,
                subject if not part.all("expenses") or not is_general else None,
            )
    return _cap(part, whole, figure, None if is_general else subject, unit, around)


def _threshold(
    kind: StatementKind, part: Wording, figure: Figure, subject: Subject | None
) -> Sense:
    or_more = any(each.starts_at_itself for each in part.sums)
    stated = [(subject or Subject()).stated(kind, figure=figure, or_more=or_more)]
    questions = list(doubts(part, part.sums, ("narrowing", "relative")))
    if (spared := excepted(part)).categories:
        if kind == "receipt":
            stated.append(spared.stated("no-receipt"))
        else:
            questions.append(f"What approval does {spared.categories[0]} need?")
    is_below = any(each.bound in ("under", "up-to") for each in part.sums)
    if is_below and not part.says("negation", "condition", "exception", "beforehand"):
        questions.append(f"Is the {kind} needed above {figure.value}, or below it?")
    return sense(stated, questions)


def _ceiling(
    part: Wording, figure: Figure, subject: Subject | None, periods: list[str], whole: Wording
) -> Sense:
    per = next((each for each in periods if each != "engagement"), "engagement")
    questions = list(doubts(part, part.sums, ("narrowing", "relative", "example")))
    if subject and len(subject.categories) > 1:
        if not whole.all("expenses"):
            questions.append("Is this ceiling for each of these expenses, or for them together?")
        subject = None
    if not (subject or whole.all("expenses", "travel")):
        questions.append(f"Which expenses count towards this {figure.value}?")
    if whole.says("fee") and not whole.says("exception"):
        questions.append("Do fees count towards this ceiling too? What is left for expenses?")
    keys = {"figure": figure, "per": per, "unless_approved": whole.says("approval")}
    return sense([(subject or Subject()).stated("ceiling", **keys)], questions)


def _cap(
    part: Wording,
    whole: Wording,
    figure: Figure,
    subject: Subject | None,
    unit: str | None,
    around: Surroundings,
) -> Sense:
    if unit is None:
        units = (x for each in (whole, around.lead_in, around.heading) for x in each.names("unit"))
        unit = next((each for each in units if _fits(subject, each)), None)
    subject = _capped(part, subject, unit, around)
    if subject is None:
        if whole.all("expenses") and not unit and whole.says("negation", "limit"):
            question = f"Is {figure.value} the most for one expense, or for all of them together?"
            ceiling = [Statement(kind="ceiling", figure=figure)] if figure.unit == "money" else []
            is_plural = re.search(r"(?:expense|disbursement|cost)s\b", whole.text, re.IGNORECASE)
            is_plain = is_plural and ceiling and not whole.says("single", "fee", "condition")
            return sense(ceiling, doubts(part, part.sums) if is_plain else [question])
        return Sense(question=f"Which expense is {figure.value} the limit for?")
    first_miles = [
        x for x in part.counting("miles", "km") if _FIRST_MILES.search(part.whole[: x.start])
    ]
    cues = ("condition", "narrowing", "relative", "example")
    questions = [*doubts(part, [*part.sums, *first_miles], cues), *place_doubts(part, around)]
    if unit == "other":
        unit = None
        questions.append(f"Claims cannot be counted in this unit. What does {figure.value} cap?")
    if unit is None and subject.categories[0] in ("mileage", *_MEASURED["page"]):
        questions.append(f"Is {figure.value} for a mile, a kilometre or a page, or for a line?")
    if unit == "person-day" and set(_MEALS) <= set(subject.categories):
        subject = Subject(("meals",))
    elif unit == "person-day" and {"hotel", "meals"} <= set(subject.categories):
        questions.append(f"How is {figure.value} shared between lodging and meals?")
    unit = _unit_for(subject, unit)
    stated = [subject.stated("cap", figure=figure, unit=unit, when=x) for x in whens(part, around)]
    taxes = part.names("tax") or whole.names("tax") or around.lead_in.names("tax")
    if taxes and unit not in ("mile", "km", "page"):
        stated.append(subject.stated("net-of-tax" if taxes[0] == "net-of-tax" else "with-tax"))
    return sense(stated, questions)


def _capped(
    part: Wording, subject: Subject | None, unit: str | None, around: Surroundings
) -> Subject | None:
    if possible := _MEASURED.get(unit or ""):
        if unit == "night" and subject and "hotel" not in subject.categories:
            return subject
        mentioned = [*(subject.categories if subject else ()), *every_subject(part).categories]
        fitting = [name for name in dict.fromkeys(mentioned) if name in possible] or possible[:1]
        if "mileage" in fitting and len(fitting) > 1 and "car" not in part.text.lower():
            fitting = [name for name in fitting if name != "mileage"]
        return replace(subject or Subject(), categories=tuple(fitting))
    if subject:
        return subject
    label = part.whole[part.start : part.sums[0].start].split("|")[0] if part.sums else ""
    is_label = around.passage.kind != "sentence" and len(label.split()) <= _LONGEST_LABEL
    is_a_case = part.all(*PLACES, "elsewhere", "grade", "label") or not part.unread()
    if is_label and not is_a_case and not part.says("fee"):
        return subject_around(around) or unknown_subject(label, around.encoder)
    return subject_around(around)


def _unit_for(subject: Subject, unit: str | None) -> str | None:
    first = subject.categories[0]
    if first == "hotel":
        return "night"
    if first in _MEALS:
        return "person"
    is_personal = first in ("meals", "incidentals", "client-entertainment")
    return "day" if unit == "person-day" and not is_personal else unit
