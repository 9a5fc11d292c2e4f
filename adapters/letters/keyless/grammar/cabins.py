"""Who may fly or ride above the lowest class, and when."""

from typing import Any

from adapters.letters.keyless.grammar.conditions import doubts, grades_of
from adapters.letters.keyless.grammar.surroundings import Sense, Subject, Surroundings, sense
from adapters.letters.keyless.grammar.wording import Wording
from policy.terms.when import When

_HIGHER = {"air-economy": "air-premium", "rail": "rail-first-class"}


def read_cabin(wording: Wording, around: Surroundings) -> Sense:
    """Whichever class it names, it is a rule about the higher one."""
    higher = Subject(tuple(_HIGHER[mode] for mode in _modes(wording, around)))
    hours, grades = wording.counting("hours")[:1], grades_of(wording)
    names_higher = "higher" in wording.names("cabin")
    keys: dict[str, Any] = {}
    for each in hours:
        keys["flight_hours_at_least" if each.starts_at_itself else "flight_hours_over"] = (
            each.number
        )
    if grades and (names_higher or wording.says("exception", "condition")):
        keys["grade"] = grades
    cues = ["narrowing"] if names_higher or not keys else []
    questions = list(doubts(wording, hours, cues if keys else [*cues, "condition"]))
    if grades and "grade" not in keys:
        questions.append("Which grades may travel in a higher class?")
    if keys:
        figures = tuple(each.figure(around.passage) for each in hours)
        needs_approval = wording.says("approval") and not _is_another_way(wording)
        when = {"when": When(**keys), "when_figures": figures}
        opened = higher.stated("approval" if needs_approval else "allowed", **when)
        is_open = wording.says("approval") and not needs_approval
        return sense([opened, higher.stated("approval" if is_open else "excluded")], questions)
    if wording.says("approval"):
        return sense([higher.stated("approval")], questions)
    is_refused = wording.refuses or wording.says("negation") or around.list_head.refuses
    if names_higher and not is_refused and "lowest" not in wording.names("cabin"):
        questions.append("Who may travel in this class, and when?")
    return sense([higher.stated("excluded")], questions)


def _modes(wording: Wording, around: Surroundings) -> list[str]:
    if modes := [mode for mode in _HIGHER if mode in wording.names("category")]:
        return modes
    classes = " ".join(wording.printed(each).lower() for each in wording.all("cabin"))
    by_class = {"air-economy": ("economy", "coach", "business"), "rail": ("standard", "second")}
    for each in around.context:
        if len(modes := [mode for mode in _HIGHER if mode in each.names("category")]) == 1:
            return modes
    return [mode for mode, words in by_class.items() if any(x in classes for x in words)] or [
        *_HIGHER
    ]


def _is_another_way(wording: Wording) -> bool:
    """Whether approval stands in for the condition, as opposed to being needed as well."""
    approval = wording.cues("approval")[0]
    before = wording.whole[wording.start : approval.start].lower().split()
    is_below = any(each.bound in ("under", "up-to") for each in wording.counting("hours"))
    return (
        is_below
        or "unless" in wording.text.lower()
        and " or " in wording.text
        or "otherwise" in before
    )
