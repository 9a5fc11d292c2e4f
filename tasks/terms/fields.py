"""The fields of the forms for terms: how each shows a value, and reads what a person typed."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from decimal import Decimal
from typing import Any, Literal

from adapters.formats.terms.cells import read_cities, read_names, read_rate, table_named
from adapters.parsing.amounts import parse_amount
from policy.letters.rows import Keys
from policy.terms.share import percent

_NONE = ("never", "none", "no", "no cap", "no limit")
_OR_MORE = re.compile(r"\s*(?:or|and) (?:more|above|over)$")


@dataclass(frozen=True)
class TermField:
    """Text. A blank leaves the key out."""

    path: str
    """Its key, with dots between those that it stands under."""
    label: str
    hint: str = ""
    control: Literal["text", "date", "tick", "prose", "category", "guidelines"] = "text"
    choices: Mapping[str, str] = field(default_factory=dict)

    def shown(self, keys: Keys) -> str:
        value = value_at(keys, self.path)
        return "" if value is None else self._show(value)

    def write(self, keys: Keys, typed: str, currency: str) -> None:
        """Raises `ValueError`, worded for the person."""
        if typed:
            put(keys, self.path, self._read(typed, currency))
        else:
            remove(keys, self.path)

    def _show(self, value: Any) -> str:
        return str(value)

    def _read(self, typed: str, currency: str) -> Any:
        return typed


class CodeField(TermField):
    def _read(self, typed: str, currency: str) -> Any:
        return typed.upper()


class YesNoField(TermField):
    def _show(self, value: Any) -> str:
        return "yes" if value else "no"

    def _read(self, typed: str, currency: str) -> Any:
        return typed == "yes"


class CheckField(TermField):
    """An audit check, which is on if it is named."""

    def _show(self, value: Any) -> str:
        return "yes"

    def _read(self, typed: str, currency: str) -> Any:
        return {}


class NamesField(TermField):
    def _show(self, value: Any) -> str:
        return value if isinstance(value, str) else "; ".join(value)

    def _read(self, typed: str, currency: str) -> Any:
        read: Callable[[str], list[str]] = read_cities if self.path == "when.city" else read_names
        return read(typed)


class AmountField(TermField):
    def _read(self, typed: str, currency: str) -> Any:
        return _amount(typed, currency)


class CapField(TermField):
    def write(self, keys: Keys, typed: str, currency: str) -> None:
        if not typed or typed.casefold() in _NONE:
            keys["cap"] = None
        elif typed.casefold().startswith("table") and (table := table_named(typed)):
            keys["cap"] = {"table": table}
        else:
            keys["cap"] = _amount(typed, currency)

    def _show(self, value: Any) -> str:
        return f"table: {value['table']}" if isinstance(value, dict) else str(value)


class PercentField(TermField):
    def shown(self, keys: Keys) -> str:
        return "none" if keys.get(self.path, "") is None else super().shown(keys)

    def _show(self, value: Any) -> str:
        return percent(Decimal(value))

    def _read(self, typed: str, currency: str) -> Any:
        if typed.casefold() in _NONE:
            return None
        number = Decimal(_amount(typed.removesuffix("%").strip(), ""))
        if number > 100:
            raise ValueError("write a percentage from 0 to 100")
        return f"{number.scaleb(-2):f}"


@dataclass(frozen=True)
class ThresholdField(TermField):
    """Two keys in one: "50" is above that amount, and "50 or more" includes it."""

    inclusive: str = ""

    def shown(self, keys: Keys) -> str:
        if keys.get(self.inclusive) is not None:
            return f"{keys[self.inclusive]} or more"
        if (above := keys.get(self.path)) is not None:
            return str(above) if Decimal(above) else "always"
        return "never" if keys.keys() & {self.path, self.inclusive} else ""

    def write(self, keys: Keys, typed: str, currency: str) -> None:
        remove(keys, self.path)
        remove(keys, self.inclusive)
        amount, or_more = _OR_MORE.subn("", typed)
        if typed.casefold() in _NONE:
            keys[self.path] = None
        elif typed.casefold() == "always":
            keys[self.path] = "0"
        elif typed:
            keys[self.inclusive if or_more else self.path] = _amount(amount, currency)


def _amount(typed: str, currency: str) -> str:
    parsed = parse_amount(typed)
    readings = parsed.by_mark if parsed else {}
    if "." in typed and len(set(readings.values())) > 1:
        low, high = sorted(readings.values())
        raise ValueError(f"{typed} can be read in two ways: write {high:f} or {low:.4f}")
    try:
        money = read_rate(typed, "," if list(readings) == [","] else ".")
    except ValueError:
        raise ValueError(f"“{typed:.40}” is not a number, such as 250 or 0.45") from None
    if currency and money.currencies and currency not in money.currencies:
        raise ValueError(f"{typed} is not in the currency of the terms, {currency}")
    if money.number < 0:
        raise ValueError("this may not be less than 0")
    return f"{money.number:f}"


def value_at(keys: Keys, path: str) -> Any:
    value: Any = keys
    for step in path.split("."):
        value = value.get(step) if isinstance(value, dict) else None
    return value


def put(keys: Keys, path: str, value: object) -> None:
    first, _, rest = path.partition(".")
    if rest:
        keys[first] = keys.get(first) or {}
        put(keys[first], rest, value)
    else:
        keys[first] = value


def remove(keys: Keys, path: str) -> None:
    """With any key above it that this leaves empty."""
    first, _, rest = path.partition(".")
    if rest and keys.get(first):
        remove(keys[first], rest)
    if not (rest and keys.get(first)):
        keys.pop(first, None)
