"""Cutting what a model is to read into runs, each small enough for one call."""

from collections.abc import Callable, Iterable, Iterator
from typing import TypeVar

_Item = TypeVar("_Item")


def runs(
    items: Iterable[_Item], text_of: Callable[[_Item], str], most_items: int, most_characters: int
) -> Iterator[list[_Item]]:
    """An item that is too long by itself is a run of its own."""
    run: list[_Item] = []
    characters = 0
    for item in items:
        length = len(text_of(item))
        if run and (len(run) == most_items or characters + length > most_characters):
            yield run
            run, characters = [], 0
        run.append(item)
        characters += length
    if run:
        yield run
