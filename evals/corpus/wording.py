"""Descriptions that state planted facts, filled in from `wording.toml`."""

import datetime as dt
import tomllib
from functools import cache
from pathlib import Path
from random import Random

from policy.fields import Frozen

_NUMBERS = ("no", "one", "two", "three", "four", "five", "six")
_WEEKDAYS = ("Mon", "Tue", "Wed", "Thu", "Fri", "Sat", "Sun")
_MONTHS = ("Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec")


class Topic(Frozen):
    """How people write about one category. `wording.toml` explains the fields."""

    usual: int
    share: int
    most: int = 1
    single: tuple[str, ...] = ()
    counted: tuple[str, ...] = ()
    doubled: tuple[str, ...] = ()
    vague: tuple[str, ...] = ()


class Wording(Frozen):
    towns: tuple[str, ...]
    people: tuple[str, ...]
    clients: tuple[str, ...]
    work: tuple[str, ...]
    notes: tuple[str, ...]
    forbidden_notes: tuple[str, ...]
    topics: dict[str, Topic]


@cache
def wording() -> Wording:
    text = Path(__file__).with_name("wording.toml").read_text("utf-8")
    return Wording.model_validate(tomllib.loads(text))


def describe(
    chance: Random, category: str, day: dt.date, client: str, *, may_be_vague: bool
) -> tuple[str, int]:
    """A description, and the units that it covers."""
    words = wording()
    topic = words.topics[category]
    count = chance.randint(2, max(2, topic.most))
    template, units = chance.choice(
        [
            *((each, 1) for each in topic.single),
            *((each, count) for each in topic.counted),
            *((each, 2 * count) for each in topic.doubled),
            *((each, chance.choice((1, count))) for each in topic.vague if may_be_vague),
        ]
    )
    town, other_town = chance.sample(words.towns, 2)
    last, morning_after = (day + dt.timedelta(days) for days in (count - 1, count))
    description = template.format(
        n=count,
        word=_NUMBERS[count],
        others=count - 1,
        town=town,
        other_town=other_town,
        person=chance.choice(words.people),
        client=client,
        work=chance.choice(words.work),
        ref=chance.randint(1000, 99_999),
        small=chance.randint(11, 480),
        date=_date(day),
        last_date=_date(last),
        leaving_date=_date(morning_after),
        day=_WEEKDAYS[day.weekday()],
        last_day=_WEEKDAYS[last.weekday()],
        leaving_day=_WEEKDAYS[morning_after.weekday()],
    )
    return description, units


def _date(day: dt.date) -> str:
    """Not `strftime`, whose names follow the locale: a seed must give one corpus everywhere."""
    return f"{day.day} {_MONTHS[day.month - 1]}"
