"""What a clause says without a sum of money. Each reader gives None if it is not of its kind."""

import re
from typing import Any

from adapters.letters.keyless.grammar.conditions import doubts, grades_of, whens
from adapters.letters.keyless.grammar.mentions import Quantity
from adapters.letters.keyless.grammar.subjects import (
    EVERYDAY,
    every_subject,
    excepted,
    named,
    subject_around,
    subject_of,
    unknown_subject,
)
from adapters.letters.keyless.grammar.surroundings import Sense, Subject, Surroundings, sense
from adapters.letters.keyless.grammar.wording import EXPENSES, PLACES, Wording
from policy.letters.clauses import Statement
from policy.terms.when import When

_FROM_BASE = re.compile(r"\b(?:from|of|radius|away)\b(?! (?:less|under|more|over|at least))")
_NOT_NEEDED = re.compile(
    r"(?:\bnot|n['’]t|\bnever)\s(?:\w+\s){0,2}(?:need|requir|necessary)|\b(?:needs?|requires?)\sno"
    r"|\bno\s(?:\w+\s){0,2}(?:receipt|approval)s?\s(?:is|are|need|requir)|\bexempt",
    re.IGNORECASE,
)
_LONGEST_ITEM = 14


def read_deadline(wording: Wording, around: Surroundings) -> Sense | None:
    spans = wording.counting("days", "weeks", "months")[:1]
    if not (spans and (wording.says("submission") or around.kind == "deadline")):
        return None
    if wording.says("settlement") and not (wording.says("negation") and around.kind == "deadline"):
        return Sense()
    if around.kind != "deadline" and not wording.all("expenses"):
        return None
    origin = next((name for name in ("month-end", "trip-end") if wording.says(name)), "expense")
    keys: dict[str, Any] = {"figure": spans[0].figure(around.passage), "counted_from": origin}
    return sense([Statement(kind="deadline", **keys)], doubts(wording, spans, ["other-end"]))


def read_markup(wording: Wording, around: Surroundings) -> Sense | None:
    shares = wording.counting("percent")[:1]
    is_denied = wording.says("negation", "refusal") or re.search(r"without|free of", wording.text)
    if not (wording.says("at-cost") or (wording.says("markup") and (shares or is_denied))):
        return None
    subject = every_subject(wording)
    if not shares:
        is_general = any(x.kind == "travel" for each in named(wording) for x in each) or set(
            subject.categories
        ) <= {"admin-recovery"}
        return sense(
            [(Subject() if is_general else subject).stated("markup")], doubts(wording, cues=())
        )
    stated = subject.stated("markup", figure=shares[0].figure(around.passage))
    return sense([stated], doubts(wording, shares))


def read_share(wording: Wording, around: Surroundings) -> Sense | None:
    shares = wording.counting("percent")[:1]
    if not (
        shares and wording.all("expenses", "travel") and re.search(r"\bfees\b", wording.text, re.I)
    ):
        return None
    return sense([Statement(kind="ceiling", figure=shares[0].figure(around.passage))])


def read_threshold_of_travel(wording: Wording, around: Surroundings) -> Sense | None:
    """An expense that is paid only beyond some distance, or on a long trip."""
    spans = wording.counting("miles", "km") or wording.counting("days") * bool(
        re.search(r"trip|stay|travel", wording.text)
    )
    if not spans or not (wording.all(*EXPENSES, "expenses") or around.kind == "distance"):
        return None
    least, subject = spans[0], every_subject(wording)
    if not subject.categories or all(x.kind == "travel" for each in named(wording) for x in each):
        subject = subject_around(around) or subject
    if not subject.categories or least.bound is None or wording.says("approval", "settlement"):
        return None
    figure = least.figure(around.passage)
    when = When.model_validate(
        {
            _key(wording, least, subject): figure.value
            - (least.unit == "days" and least.starts_at_itself)
        }
    )
    questions = list(doubts(wording, [least], ["narrowing"]))
    is_refused = wording.refuses or wording.says("negation") or around.list_head.refuses
    is_turned = bool(re.search(r"\b(?:unless|except|until)\b", wording.text))
    if (least.bound in ("under", "up-to")) != (is_refused and not is_turned):
        questions.append(f"Is this paid above {wording.printed(least)}, or below?")
    allowed = subject.stated("allowed", when=when, when_figures=(figure,))
    return sense([allowed, subject.stated("excluded")], questions)


def _key(wording: Wording, least: Quantity, subject: Subject) -> str:
    if least.unit == "days":
        return "trip_days_over"
    if subject.categories == ("mileage",) and not _FROM_BASE.search(wording.whole, least.end):
        return "miles_at_least"
    return "distance_at_least" if least.starts_at_itself else "distance_over"


def read_outside_rate(wording: Wording, around: Surroundings) -> Sense | None:
    if wording.all("table"):
        names = [x for x in every_subject(wording).categories if x in ("hotel", "meals")]
        units = {"hotel": "night", "meals": "person-day"}
        caps = (Subject((x,)).stated("cap", table="gsa", unit=units[x]) for x in names or units)
        return sense(caps, doubts(wording))
    if rates := wording.cues("outside-rate"):
        return Sense(question=f"This follows the {wording.printed(rates[0])} rate. What is it now?")
    return None


def read_receipt(wording: Wording, around: Surroundings) -> Sense | None:
    if not wording.says("receipt") or wording.says("lost"):
        return None
    if around.kind != "receipt" and not re.search(r"receipts", wording.text, re.IGNORECASE):
        return None
    lists = [each for each in named(wording) if each[0].kind != "travel"]
    subject = subject_of(wording, (mention for each in lists for mention in each))
    is_general = re.search(
        r"\b(?:all|every|each|any)\s(?:\w+\s)?(?:expense|cost|claim)", wording.text, re.I
    )
    if not subject.categories and not is_general and not wording.all("expenses"):
        subject = (
            every_subject(around.heading) if len(around.heading.all("category")) == 1 else subject
        )
    if _NOT_NEEDED.search(wording.text):
        question = [] if subject.categories else ["Which expenses need no receipt?"]
        return sense([subject.stated("no-receipt")], [*question, *doubts(wording)])
    if not (wording.says("duty") or wording.refuses or around.list_head.says("duty")):
        return Sense()
    stated = [subject.stated("receipt")]
    if (spared := excepted(wording)).categories:
        stated.append(spared.stated("no-receipt"))
    return sense(stated, doubts(wording, cues=["hedge", "narrowing"]))


def read_tax(wording: Wording, around: Surroundings) -> Sense | None:
    if not (taxes := wording.names("tax")):
        return None
    if not wording.says("limit") or wording.says("fee"):
        return Sense()
    subject = every_subject(wording, any_cabin=False)
    return sense([subject.stated("net-of-tax" if taxes[0] == "net-of-tax" else "with-tax")])


def read_approval(wording: Wording, around: Surroundings) -> Sense | None:
    head = around.list_head if around.passage.kind != "sentence" else wording
    if not any(each.says("approval") and each.says("beforehand") for each in (wording, head)):
        return None
    if _NOT_NEEDED.search(wording.text):
        return Sense()
    subject = _listed(wording, around)
    if not subject.categories and not wording.all("expenses"):
        return (
            Sense(question="Which expenses need this approval?")
            if around.kind == "approval"
            else Sense()
        )
    notice = wording.counting("days", "weeks") * wording.says("settlement")
    questions = list(doubts(wording, notice, ["narrowing", "condition", "exception", "hedge"]))
    if wording.says("limit") and re.search(r"exce|above|over|beyond|higher", wording.text):
        questions.append("Above what amount is this approval needed?")
    if not subject.categories or EVERYDAY.intersection(subject.categories):
        questions += _narrowing(_about(wording), "need approval")
    stated = [
        subject.stated("approval", when=when)
        for when in whens(wording, around)[:1] * bool(subject.categories)
    ]
    return sense(stated or [subject.stated("approval")], questions)


def read_nothing_else(wording: Wording, around: Surroundings) -> Sense | None:
    if not (wording.says("nothing-else") and wording.refuses) or wording.says("approval"):
        return None
    return sense([Statement(kind="nothing-else")], doubts(wording))


def read_exclusion(wording: Wording, around: Surroundings) -> Sense | None:
    is_item = around.passage.kind != "sentence" or not wording.says("payment", "duty")
    is_listed = is_item and (around.list_head.refuses or around.heading.refuses)
    if not (
        wording.refuses or is_listed or (around.kind == "excluded" and wording.says("negation"))
    ):
        return None
    subject = _listed(wording, around, with_examples=True)
    if not subject.categories:
        is_meant = around.kind == "excluded" and not wording.text.endswith(":")
        return Sense(question="Which expenses does this refuse?") if is_meant else Sense()
    cues = ["condition", "exception", "hedge", "limit"]
    questions = list(doubts(wording, cues=cues))
    if grades_of(wording) or wording.all(*PLACES):
        questions += _narrowing(wording, "go unpaid")
    everyday = tuple(name for name in subject.categories if name in EVERYDAY)
    narrowed = [*_narrowing(wording, "go unpaid"), *doubts(wording, cues=["narrowing"])]
    if everyday and (
        narrowed or wording.all("aside", *PLACES) or len(subject.categories) > len(everyday)
    ):
        rest = tuple(name for name in subject.categories if name not in everyday)
        question = (
            narrowed[0] if narrowed else f"Is {everyday[0]} never paid, or only in this case?"
        )
        if rest and not questions:
            sure = Subject(rest, subject.definition).stated("excluded")
            return Sense((sure,), besides=question)
        questions.append(question)
    return sense([subject.stated("excluded")], questions)


def read_allowance(wording: Wording, around: Surroundings) -> Sense | None:
    is_listed = around.passage.kind == "item" and around.lead_in.says("payment")
    if not (wording.says("payment") or is_listed) or around.kind in ("judgment", "excluded"):
        return None
    if wording.says("negation", "condition", "hedge", "limit") or wording.quantities:
        return None
    subject = every_subject(wording, any_cabin=False)
    names = tuple(name for name in subject.categories if name != "air-premium")
    return sense([Subject(names, subject.definition).stated("allowed")]) if names else None


def _listed(wording: Wording, around: Surroundings, *, with_examples: bool = False) -> Subject:
    """What it names or, for a short item that names nothing known, the item itself."""
    subject = every_subject(wording)
    if with_examples:
        spared = excepted(wording).categories
        examples = subject_of(wording, wording.all("category", "own-category")).categories
        more = [x for x in examples if x not in EVERYDAY and x not in spared]
        names = [
            x
            for x in (*subject.categories, *more)
            if x != "admin-recovery" or not wording.says("refusal")
        ]
        subject = Subject(tuple(dict.fromkeys(names)), subject.definition or wording.text)
    is_short = around.passage.kind == "item" and len(wording.text.split()) <= _LONGEST_ITEM
    if not subject.categories and is_short and not wording.says("duty", "payment"):
        return unknown_subject(wording.text, around.encoder) or subject
    return subject


def _about(wording: Wording) -> Wording:
    """Without the words that say who approves, and how."""
    approvals, things = wording.cues("approval"), wording.all(*EXPENSES, "expenses")
    if approvals and things and things[0].start < approvals[0].start:
        return wording.part(wording.start, approvals[0].start)
    return wording.part(things[0].start, wording.end) if things else wording


def _narrowing(wording: Wording, outcome: str) -> list[str]:
    words = " ".join(wording.unread()[:6])
    return [f"Do all such expenses {outcome}, or only some (“{words}”)?"] if words else []
