"""Counting days."""

import datetime as dt


def days_from(day: dt.date, first: int, last: int) -> list[dt.date]:
    """The days at those offsets and between them, less any that the calendar does not have."""
    ordinals = range(day.toordinal() + first, day.toordinal() + last + 1)
    return [dt.date.fromordinal(each) for each in ordinals if 1 <= each <= dt.date.max.toordinal()]
