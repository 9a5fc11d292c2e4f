"""Whether an expense is paid: always, never, with approval, or beyond some distance."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace

from adapters.letters.keyless.grammar.conditions import doubts, grades_of, whens
from adapters.letters.keyless.grammar.lexicon import pattern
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
from adapters.letters.keyless.grammar.surroundings import (
    TRAVEL,
    ExpenseSet,
    Sense,
    Surroundings,
    sense,
)
from adapters.letters.keyless.grammar.wording import EXPENSES, PLACES, ClauseWording, wording_of
from policy.letters.clauses import Statement
from policy.letters.document import Passage
from policy.terms.when import When

NOTHING = Statement(kind="nothing")

_FROM_BASE = re.compile(r"\b(?:from|of|radius|away)\b")
_TURNED = re.compile(r"\b(?:unless|except|until)\b")
_NAMES_WHO = re.compile(r"\s(?:of|from|by|in)\s")
_PURPOSE = re.compile(r"[\W\d]*To\s")
_NARROWING_APPROVAL = ("narrowing", "condition", "exception", "hedge", "excess", "nothing-else")
_CAR_CLASS = pattern("cue", "car-class")
_ENDS_EXCEPTION = re.compile(r"[,)]?\s(?:is|are|shall|will|must|requires?|needs?)\b|\.?$")
_LONGEST_ITEM = 14
_MOST_UNREAD = 3


def read_far_enough(wording: ClauseWording, around: Surroundings) -> Sense | None:
    """An expense that is paid only beyond some distance, or on a long trip."""
    subject = every_subject(wording)
    spans = wording.counting("miles", "km")
    if subject.categories and EVERYDAY.isdisjoint(subject.categories):
        spans = spans or wording.counting("days")
    if subject.categories in ((), TRAVEL):
        before = every_subject(wording.preceding)
        subject = before if before.categories else subject_around(around) or subject
    if not (spans and spans[0].bound and subject.categories) or wording.says("approval"):
        return None
    least, questions = spans[0], list(doubts(wording, spans[:1], ["narrowing"]))
    is_refused = wording.refuses or wording.says("negation") or around.is_under_refusal
    is_refused_below = is_refused and not _TURNED.search(wording.text)
    is_about_payment = is_refused or wording.says("payment") or "only" in wording.text
    if (least.bound in ("under", "up-to")) != is_refused_below or not is_about_payment:
        questions.append(f"Is this paid above {wording.printed(least)}, or below?")
    if subject.categories == TRAVEL:
        questions.append(f"Which expenses go unpaid within {wording.printed(least)}?")
    figure = least.figure(around.passage)
    value = figure.value - (least.unit == "days" and least.starts_at_itself)
    when = When.model_validate({_measure(wording, least, subject): value})
    allowed = subject.stated("allowed", when=when, when_figures=(figure,))
    return sense([allowed, subject.stated("excluded")], questions)


def _measure(wording: ClauseWording, least: Quantity, subject: ExpenseSet) -> str:
    if least.unit == "days":
        return "trip_days_over"
    if subject.categories == ("mileage",) and not _FROM_BASE.search(wording.whole, least.end):
        return "miles_at_least"
    return "distance_at_least" if least.starts_at_itself else "distance_over"


def read_approval(wording: ClauseWording, around: Surroundings) -> Sense | None:
    is_listed = around.passage.kind != "sentence" and _asks_approval(around.list_head)
    if not (is_listed or _asks_approval(wording)):
        return None
    if wording.says("not-needed"):
        return Sense()
    subject = every_subject(wording)
    if not subject.categories and (is_listed or around.is_under_refusal):
        subject = _item(_about(wording), around)
    if not subject.categories and not wording.all("expenses"):
        subject = subject_around(around) or subject
        suggested = (subject.stated("approval"),) if subject.categories else ()
        is_bare = not (around.earlier or wording.unread() or wording.quantities)
        is_plain = is_bare and not wording.says(*_NARROWING_APPROVAL, "exceptions")
        is_headed = bool(suggested) and subject == every_subject(around.heading, any_cabin=False)
        is_sure = is_plain and is_headed and not around.passage.lead_in
        return Sense(suggested, None if is_sure else "Which expenses need this approval?")
    if set(subject.categories) >= set(TRAVEL) and wording.joins_other_expenses:
        subject = ExpenseSet()
    wording, subject = _apart_from_exception(wording, subject)
    notice = wording.counting("days", "weeks") if wording.says("booking") else []
    questions = list(doubts(wording, notice, _NARROWING_APPROVAL))
    questions += _narrowed(_about(wording), subject, "need approval")
    if not subject.categories:
        return sense([subject.stated("approval")], questions)
    return sense((subject.stated("approval", when=x) for x in whens(wording, around)), questions)


def read_beside_a_rule(wording: ClauseWording, around: Surroundings) -> list[Sense]:
    """What a sentence on receipts, markups or deadlines says of approval and payment as well."""
    is_lacking = any(
        wording.follows(each, "absence") or wording.follows(each, "negation")
        for each in wording.cues("receipt", "markup")
    )
    is_way_out = wording.says("lost", "markup") or bool(wording.counting("days", "months"))
    if wording.says("approval"):
        is_separate = wording.says("in-advance") and not (is_lacking or is_way_out)
        found = read_approval(wording, around) if is_separate else None
    else:
        found = read_allowance(wording, around) if wording.says("at-cost") else None
    return [found] if found else []


def _asks_approval(wording: ClauseWording) -> bool:
    return wording.says("approval") and wording.says("beforehand")


def _about(wording: ClauseWording) -> ClauseWording:
    """Without the words that say who pays and who approves."""
    approvals, things = wording.cues("approval"), wording.all(*EXPENSES, "expenses")
    if not approvals:
        return wording
    if not things or things[0].start < approvals[0].start:
        verbs = [x.end for x in wording.cues("payment") if things and x.end <= things[0].start]
        return wording.part(verbs[-1] if verbs else wording.start, approvals[0].start)
    names_who = _NAMES_WHO.match(wording.whole, approvals[0].end)
    return wording.part(things[0].start if names_who else approvals[0].end, wording.end)


def read_nothing(wording: ClauseWording, around: Surroundings) -> Sense | None:
    """Any further word may narrow it, so the phrase must be the whole passage."""
    if not wording.says("no-expenses") or wording.all(*EXPENSES) or wording.says("approval"):
        return None
    phrase = wording.cues("no-expenses")[0]
    opens = pattern("blanket", "opening", r"\s*").fullmatch(wording.whole, 0, phrase.start)
    rest = wording.whole[phrase.end :].strip(" ,.")
    is_whole = (opens or not phrase.start) and (
        not rest or pattern("blanket", "closing").fullmatch(rest)
    )
    heading = around.heading
    is_narrowed = around.passage.lead_in or heading.all(*EXPENSES) or heading.says("upset")
    is_plain = is_whole and not is_narrowed and not any(_is_upset(x) for x in around.earlier)
    return sense([NOTHING], [] if is_plain else ["Is no expense at all reimbursed?"])


def allowing(passages: Iterable[Passage]) -> Passage | None:
    """The first that may pay for some expense, whether or not it was listed as a clause."""
    for passage in passages:
        if pattern("cue", "payment").search(passage.text) and (
            pattern("blanket", "repaying").search(passage.text)
        ):
            wording = wording_of(passage.text)
            if not wording.refuses or wording.says("condition", "exception", "excess", "approval"):
                return passage
    return None


def _is_upset(passage: Passage) -> bool:
    return wording_of(passage.text).says("upset", "condition")


def read_nothing_else(wording: ClauseWording, _: Surroundings) -> Sense | None:
    is_general = wording.all("expenses") or re.search("nothing|thing else", wording.text.lower())
    if not (wording.says("nothing-else") and wording.refuses and is_general):
        return None
    if wording.says("approval") or {*wording.names(*EXPENSES)} - {"admin-recovery"}:
        return Sense(question="Is an expense that the documents do not list refused?")
    return sense([Statement(kind="nothing-else")], doubts(wording))


def read_exclusion(wording: ClauseWording, around: Surroundings) -> Sense | None:
    is_bare = not wording.says("payment", "duty")
    is_listed = around.is_under_refusal and (is_bare or around.passage.kind == "item")
    is_forbidden = around.kind == "excluded" and wording.says("negation")
    if not (wording.refuses or is_listed or is_forbidden):
        return None
    if wording.says("time") and not wording.all("expenses"):
        return Sense()
    subject = _with_examples(wording)
    if not subject.categories:
        subject = _item(wording, around) if is_listed and is_bare else subject
    if not subject.categories:
        is_meant = wording.refuses and not wording.text.endswith(":")
        return Sense(question="Which expenses does this refuse?" if is_meant else None)
    wording, subject = _apart_from_exception(wording, subject)
    questions = list(doubts(wording, cues=["condition", "exception", "hedge", "excess"]))
    if grades_of(wording) or not (wording.refuses or is_listed):
        questions += _unread(wording, "go unpaid")
    if doubt := next(_narrowed(wording, subject, "go unpaid", strictly=True), None):
        rest = tuple(name for name in subject.categories if name not in EVERYDAY)
        if rest and not questions and len(rest) < len(subject.categories):
            return Sense((ExpenseSet(rest, subject.definition).stated("excluded"),), besides=doubt)
        questions.append(doubt)
    return sense([subject.stated("excluded")], questions)


def _with_examples(wording: ClauseWording) -> ExpenseSet:
    """The "overhead" of "postage is overhead" is the reason, and not the thing."""
    mentioned = subject_of(wording, wording.all("category", "own-category"))
    spared = {*EVERYDAY, *excepted(wording).categories}
    examples = [name for name in mentioned.categories if name not in spared]
    names = list(dict.fromkeys([*every_subject(wording).categories, *examples]))
    if wording.says("refusal") and "admin-recovery" in names[1:]:
        names.remove("admin-recovery")
    return ExpenseSet(tuple(names), mentioned.definition)


def read_allowance(wording: ClauseWording, around: Surroundings) -> Sense | None:
    is_listed = around.passage.kind == "item" and around.lead_in.says("payment")
    if not (wording.says("payment") or is_listed) or around.kind == "judgment":
        return None
    if wording.says("negation", "refusal", "condition", "hedge", "limit") or wording.quantities:
        return None
    if question := overnight_doubt(wording):
        return Sense(question=question)
    if "car-hire" in wording.names("category") and _CAR_CLASS.search(wording.text):
        return Sense(question="This pays for one class of car. Is every hire car to be allowed?")
    subject = every_subject(wording, any_cabin=False)
    names = tuple(name for name in subject.categories if name != "air-premium")
    if not names or len(wording.unread()) > _MOST_UNREAD:
        return None
    return sense([ExpenseSet(names, subject.definition).stated("allowed")])


def overnight_doubt(wording: ClauseWording) -> str | None:
    is_of_meals = {"meals", "breakfast", "lunch", "dinner"} & {*wording.names("category")}
    is_strict = not wording.sums or "only" in wording.text
    if is_of_meals and is_strict and pattern("cue", "overnight").search(wording.text):
        return "Are meals paid only with an overnight stay?"
    return None


def _apart_from_exception(
    wording: ClauseWording, subject: ExpenseSet
) -> tuple[ClauseWording, ExpenseSet]:
    """ "Travel other than rail" is the rest of travel, and its exception raises no question."""
    cues, spared = wording.cues("exception"), excepted(wording).categories
    lists = [x for x in wording.lists(*EXPENSES) if wording.follows(x[0], "exception")]
    if not (len(cues) == len(lists) == 1 and set(spared) < set(subject.categories)):
        return wording, subject
    start, end = cues[0].start, lists[0][-1].end
    is_bare = not wording.whole[cues[0].end : lists[0][0].start].strip()
    if not (is_bare and _ENDS_EXCEPTION.match(wording.whole, end)):
        return wording, subject
    rest = wording_of(wording.whole[wording.start : start] + wording.whole[end : wording.end])
    return rest, replace(
        subject, categories=tuple(x for x in subject.categories if x not in spared)
    )


def _item(wording: ClauseWording, around: Surroundings) -> ExpenseSet:
    """A short item of a list is itself the name of an expense."""
    is_short = len(wording.whole.split()) <= _LONGEST_ITEM and not wording.says("negation")
    is_name = is_short and not _PURPOSE.match(wording.text)
    return (unknown_subject(wording.text, around.encoder) if is_name else None) or ExpenseSet()


def _narrowed(
    wording: ClauseWording, subject: ExpenseSet, outcome: str, *, strictly: bool = False
) -> Iterator[str]:
    everyday = [name for name in subject.categories if name in EVERYDAY]
    if everyday or not subject.categories:
        yield from _unread(wording, outcome)
    if everyday and strictly:
        yield from doubts(wording, cues=["narrowing", "limit", "nothing-else"])
        if len(named(wording)) > 1 or wording.all("aside", "elsewhere", *PLACES):
            yield f"Is {everyday[0]} never paid, or only in this case?"


def _unread(wording: ClauseWording, outcome: str) -> Iterator[str]:
    if words := wording.unread():
        yield f"Do all such expenses {outcome}, or only some? This also says “{words[0]}”."
