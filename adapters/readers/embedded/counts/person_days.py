"""Person-days of meals: the people who ate, times the days on which they did."""

from adapters.readers.embedded.counts.dates import calendar_days
from adapters.readers.embedded.counts.people import alone, people
from adapters.readers.embedded.counts.quantities import Noun, combine, multiplier
from adapters.readers.embedded.counts.reading import Line, Reading, find, first
from adapters.readers.embedded.counts.tokens import any_of, phrase
from adapters.readers.embedded.counts.words import NUMBER

DAY = Noun("day day's evening morning", "days days' evenings mornings d weekdays")
_NIGHT = Noun("night", "nights")
_SAME_MEAL = Noun("lunch dinner breakfast supper", "lunches dinners breakfasts suppers diems")
_MEAL = Noun("meal", "meals")
_PERSON_DAYS = phrase(rf"({NUMBER}) (?:persondays|person days?)")
_ADJECTIVE = phrase(rf"({NUMBER}) day")
_WEEK = phrase(r"(?:working|work|full|whole|all) week")
_MAYBE_SEVERAL_DAYS = phrase(
    any_of("meals lunches dinners breakfasts suppers subsistence diems? daily week days trip food")
)
_MAYBE_SEVERAL_PEOPLE = phrase(any_of("team we us our staff colleagues? crew group everyone"))


def count(line: Line) -> Reading | None:
    if total := find(_PERSON_DAYS, line, "number-noun"):
        return total
    eaters, when = people(line) or alone(line), days(line)
    if eaters and when:
        return eaters.times(when, "people-x-days")
    if when:
        return _or_a_multiple(line, when) if _MAYBE_SEVERAL_PEOPLE.search(line.text) else when
    meals = _meals(line)
    if eaters and meals and meals.units > 1 and meals.start != eaters.start:
        # "3 lunches for 2" may be six, but "3 lunches for the 3 of us" is three.
        product = eaters.times(meals, "people-x-days").or_else(eaters.units, meals.units)
        return eaters.or_else(product.units) if eaters.units == meals.units else product
    if eaters and _MAYBE_SEVERAL_DAYS.search(line.text):
        return _or_a_multiple(line, eaters)
    return eaters or meals


def days(line: Line) -> Reading | None:
    return first(line, _numbered_days, calendar_days, _nights_away, _week)


def _numbered_days(line: Line) -> Reading | None:
    if adjective := find(_ADJECTIVE, line, "number-noun"):
        # "A 3-day trip" need not mean that this line has all of its meals.
        return adjective.or_else(1)
    return combine(line, DAY.mentions(line))


def _nights_away(line: Line) -> Reading | None:
    nights = _NIGHT.count(line)
    if nights is None:
        return None
    nights = nights.or_else(nights.units + 1)
    return nights if _MAYBE_SEVERAL_DAYS.search(line.text) else nights.or_else(1)


def _week(line: Line) -> Reading | None:
    week = find(_WEEK, line, "weeks", 5)
    return week.or_else(4, 6, 7).doubted() if week else None


def _meals(line: Line) -> Reading | None:
    """Three lunches are three person-days, but a lunch and a dinner may share one."""
    if same := _SAME_MEAL.mentions(line):
        most = max(same, key=lambda meals: meals.units)
        return most.or_else(*range(most.units, min(sum(meals.units for meals in same), 99) + 1))
    if meals := _MEAL.count(line):
        return meals.or_else(-(-meals.units // 3))
    return multiplier(line)


def _or_a_multiple(line: Line, factor: Reading) -> Reading:
    """Let the column supply the factor that the description leaves out."""
    if factor.units and line.stated % factor.units == 0:
        return factor.or_else(line.stated)
    return factor
