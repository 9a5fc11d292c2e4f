"""Imports that only an optional extra of the distribution provides."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Literal


@contextmanager
def from_extra(extra: Literal["evals", "ocr"]) -> Iterator[None]:
    try:
        yield
    except ModuleNotFoundError as error:
        message = f"{error.name} is not installed: install expensecheck with its `{extra}` extra"
        raise ModuleNotFoundError(message, name=error.name) from None
