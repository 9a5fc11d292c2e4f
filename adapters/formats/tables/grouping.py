"""Gathering a file's rows into claims."""

from collections.abc import Container, Iterator, Mapping
from dataclasses import dataclass, field
from typing import cast

from adapters.formats.drafts import Draft
from adapters.formats.source import Document, InputFile, ReadOptions, Refusal, Remark
from adapters.formats.tables.fields import fields
from adapters.formats.tables.values import WrittenAmount
from adapters.parsing.currencies import Currencies
from policy.errors import CheckError, ErrorCode
from policy.fields import Source

OWNERS = ("claim_id", "claimant", "client", "engagement_id")
"""The fields that say which claim a row belongs to."""

_SUPPLIABLE = ("surcharge", "receipt", "approval")
_TRIP = {"start": "trip_start", "end": "trip_end"}

Owner = dict[str, str]


@dataclass(slots=True, eq=False)
class Group:
    """The rows of one claim."""

    draft: Draft = field(default_factory=lambda: Draft({}))
    currencies: Currencies = ()
    not_supplied: set[str] = field(default_factory=set)
    total: tuple[WrittenAmount, int] | None = None
    """From a total row, with the number of lines that it covers."""
    details: dict[str, dict[object, str]] = field(default_factory=dict)
    """For each audit field of the claim, the values given and where each first stands."""

    def add(
        self,
        source: Source,
        values: Mapping[str, object],
        signs: list[Currencies],
        details: Mapping[str, object],
    ) -> None:
        self.describe(source.place, values, signs)
        line = {name: _plain(each) for name, each in values.items() if fields()[name].of == "line"}
        line.update(details)
        self.draft.add_line(source, line)
        self.not_supplied.update(name for name in _SUPPLIABLE if name not in line)

    def describe(self, place: str, values: Mapping[str, object], signs: list[Currencies]) -> None:
        """Take what a row says about the claim as a whole. Its rows must agree."""
        for codes in signs:
            self._narrow_currency(place, codes)
        for name, value in values.items():
            if isinstance(value, WrittenAmount):
                self._narrow_currency(place, value.currencies)
            if value is None or fields()[name].of != "claim":
                continue
            if name == "currency":
                self._narrow_currency(place, cast("Currencies", value))
                continue
            given = _plain(value)
            earlier = self.draft.header.setdefault(name, given)
            if earlier != given and str(earlier).casefold() != str(given).casefold():
                self.fault(place, f"{name} is {given!s:.60}, but {earlier!s:.60} in an earlier row")

    def take_details(
        self, place: str, values: Mapping[str, object], decisive: Container[str]
    ) -> dict[str, object]:
        """Keep the audit fields of the claim, and return those of the line."""
        of_the_line = {}
        for name, value in values.items():
            if fields()[name].of == "line":
                of_the_line[name] = value
            elif name in decisive:
                self.describe(place, {name: value}, [])
            else:
                self.details.setdefault(name, {}).setdefault(value, place)
        return of_the_line

    def settle_details(self) -> Iterator[Remark]:
        """Put in the header what the rows agree on, and remark on the rest."""
        agreed = {}
        for name, places in self.details.items():
            (first, _), *others = places.items()
            if not others:
                agreed[name] = first
                continue
            other, place = others[0]
            yield Remark(place, f"{name} left out: it is {other}, but {first} in an earlier row")
        ends = {end: agreed.pop(key) for end, key in _TRIP.items() if key in agreed}
        self.draft.header.update(agreed)
        if len(ends) == len(_TRIP) and str(ends["start"]) <= str(ends["end"]):
            self.draft.header["trip"] = ends
        elif ends:
            place = next(iter(self.details[_TRIP[min(ends)]].values()))
            yield Remark(place, "trip left out: it needs a start, and an end on or after it")

    def fault(self, place: str, message: str, code: ErrorCode = ErrorCode.INVALID_CLAIM) -> None:
        self.draft.faults.append(CheckError(code, message, path=place))

    def finish(self, file: InputFile, options: ReadOptions) -> Document | Refusal:
        header = self.draft.header
        if self.total and self.total[1] == len(self.draft.lines):
            header.setdefault("stated_total", self.total[0].number)
        header["currency"] = self.currencies[0] if self.currencies else None
        header["not_supplied"] = [name for name in _SUPPLIABLE if name in self.not_supplied] or None
        return self.draft.finish(file, options)

    def _narrow_currency(self, place: str, codes: Currencies) -> None:
        if not codes:
            return
        if both := tuple(code for code in self.currencies or codes if code in codes):
            self.currencies = both
        else:
            message = f"this is in {codes[0]}, but the claim is in {self.currencies[0]}"
            self.fault(place, message, ErrorCode.CURRENCY_MISMATCH)


class Groups:
    """Rows group by claim id. Without one, by claimant, client and engagement."""

    def __init__(self) -> None:
        self._groups: dict[tuple[str, ...], Group] = {}
        self._by_name: dict[str, list[Group]] = {}

    def __iter__(self) -> Iterator[Group]:
        return (each for each in self._groups.values() if each.draft.lines or each.draft.faults)

    def of(self, owner: Owner) -> Group:
        names = OWNERS[:1] if "claim_id" in owner else OWNERS[1:]
        key = tuple(owner.get(name, "").casefold() for name in names)
        if key not in self._groups:
            self._groups[key] = group = Group(Draft(dict(owner)))
            self._by_name.setdefault(key[0], []).append(group)
        return self._groups[key]

    def named_in(self, labels: set[str]) -> list[Group]:
        return [group for each in labels if each for group in self._by_name.get(each, ())]


def filled_down(owner: Owner, above: Owner) -> Owner:
    """Merged cells, or an id on a claim's first row only: blanks repeat the row above.

    A row that differs from the one above in any of these fields starts afresh.
    """
    continues = all(
        above.get(name, "").casefold() == each.casefold() for name, each in owner.items()
    )
    return above if continues else owner


def _plain(value: object) -> object:
    return value.number if isinstance(value, WrittenAmount) else value
