"""Person-days of meals: the people who ate, times the days on which they did."""

from adapters.readers.embedded.counts.dates import calendar_days
from adapters.readers.embedded.counts.people import alone, people
from adapters.readers.embedded.counts.quantities import Noun, combine, multiplier
from adapters.readers.embedded.counts.reading import CountAt, RespeltLine, find, first
from adapters.readers.embedded.counts.tokens import any_of, phrase
from adapters.readers.embedded.counts.words import NUMBER, within

DAY = Noun("day day's evening morning", "days days' evenings mornings d weekdays")
_NIGHT = Noun("night", "nights")
_SAME_MEAL = Noun(
    "lunch dinner breakfast supper", "lunches dinners breakfasts suppers (?:per_)?diems"
)
_MEAL = Noun("meal", "meals")
_PERSON_DAYS = phrase(rf"({NUMBER}) (?:persondays|person days?)")
_ADJECTIVE = phrase(rf"({NUMBER}) day")
_PAID_FOR_ALL = phrase(r"paid|my card|picked up|all|everyone|bought|whole|total|1 bill")
_OWN_SHARE = phrase(
    r"my (?:own )?(?:share|portion)|(?:only|just) (?:mine|my own)|mine only"
    r"|(?:ate|dined|dinner|lunch) alone"
)
_EVENING_MEAL = phrase(rf"(?:dinner|supper|evening meal) (?:for |on |- )?{NUMBER} nights")
_SAME_DAY = phrase("sameday")
_MINE = phrase("me|my|mine|own")
_NAMES_A_MEAL = phrase(
    rf"(?:{_SAME_MEAL.pattern}|{_MEAL.pattern}|diem|subsistence|allowance) {within(3)}(?:x|qty|\()"
    rf"|x (?:{_SAME_MEAL.pattern}|{_MEAL.pattern})"
)
_WEEK = phrase(r"(?:working|work|full|whole|all) week")
_MAYBE_SEVERAL_DAYS = phrase(
    any_of(
        """
        meals lunches dinners breakfasts suppers subsistence diems? daily week days food x each
        every
    """
    )
)
_MAYBE_SEVERAL_PEOPLE = phrase(any_of("team we us our staff colleagues? crew group everyone"))


def count(line: RespeltLine) -> CountAt | None:
    if total := find(_PERSON_DAYS, line, "number-noun"):
        return total
    eaters, when = _eaters(line), days(line)
    if eaters and when:
        return eaters.times(when, "people-x-days")
    if when and when.rule == "date-range" and not _MAYBE_SEVERAL_DAYS.search(line.text):
        # One lunch may be described by the dates of its whole trip.
        return when.doubted()
    if when:
        return _or_a_multiple(line, when) if _MAYBE_SEVERAL_PEOPLE.search(line.text) else when
    meals = _meals(line)
    if eaters and meals and meals.units > 1 and meals.start != eaters.start:
        # "3 lunches for 2" may be six, but "3 lunches for the 3 of us" is three.
        product = eaters.times(meals, "people-x-days")
        if eaters.units == 1 or " x " in line.text[product.start : product.end]:
            return product
        if eaters.units == meals.units:
            return eaters.or_else(product.units)
        return product.or_else(eaters.units, meals.units)
    if eaters and _MAYBE_SEVERAL_DAYS.search(line.text):
        return _or_a_multiple(line, eaters)
    return eaters or meals


def _eaters(line: RespeltLine) -> CountAt | None:
    """Count who ate. Eating with others does not mean having paid for them."""
    eaters = people(line)
    if eaters is None:
        return alone(line)
    if eaters.rule == "guests" and not _PAID_FOR_ALL.search(line.text):
        return alone(line) or eaters.doubted()
    return find(_OWN_SHARE, line, "alone", 1) or eaters


def days(line: RespeltLine) -> CountAt | None:
    return first(line, _numbered_days, calendar_days, _nights_away, _week, _same_day)


def _numbered_days(line: RespeltLine) -> CountAt | None:
    if adjective := find(_ADJECTIVE, line, "number-noun"):
        # "Lunch on a 3-day trip" is one of its meals, and "meals on a 3-day trip" all of them.
        return adjective if _MAYBE_SEVERAL_DAYS.search(line.text) else adjective.or_else(1)
    return combine(line, DAY.mentions(line))


def _nights_away(line: RespeltLine) -> CountAt | None:
    nights = _NIGHT.count(line)
    if nights is None:
        return None
    if _MAYBE_SEVERAL_DAYS.search(line.text):
        return nights.or_else(nights.units + 1)
    # "Dinner 3 nights" may be one dinner on a longer stay.
    return nights.doubted() if _EVENING_MEAL.search(line.text) else nights.or_else(1)


def _week(line: RespeltLine) -> CountAt | None:
    week = find(_WEEK, line, "weeks", 5)
    return week.or_else(4, 6, 7).doubted() if week else None


def _same_day(line: RespeltLine) -> CountAt | None:
    day = find(_SAME_DAY, line, "number-noun", 1)
    return day.or_else(line.stated) if day and not _MINE.search(line.text) else day


def _meals(line: RespeltLine) -> CountAt | None:
    """Three lunches are three person-days, but a lunch and a dinner may share one."""
    if same := _SAME_MEAL.mentions(line):
        most = max(same, key=lambda meals: meals.units)
        return most.or_else(*range(most.units, min(sum(meals.units for meals in same), 99) + 1))
    if meals := _MEAL.count(line):
        return meals.or_else(-(-meals.units // 3))
    # "Lunch x3" counts meals. "Coffee x3" may well be one person's.
    times = multiplier(line)
    return times.or_else(1) if times and not _NAMES_A_MEAL.search(line.text) else times


def _or_a_multiple(line: RespeltLine, factor: CountAt) -> CountAt:
    """Let the column supply the factor that the description leaves out."""
    if factor.units and line.stated % factor.units == 0:
        return factor.or_else(line.stated)
    return factor
