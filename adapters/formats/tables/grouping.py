"""Gathering a file's rows into claims."""

from collections.abc import Container, Iterator, Mapping
from dataclasses import dataclass, field
from decimal import Decimal
from itertools import chain
from typing import cast

from adapters.formats.drafts import Draft
from adapters.formats.packed import Packed
from adapters.formats.source import Document, InputFile, ReadOptions, Refusal, Remark
from adapters.formats.tables.fields import SUPPLIABLE, fields
from adapters.formats.tables.values import WrittenAmount
from adapters.parsing.currencies import Currencies
from policy.errors import CheckError, ErrorCode
from policy.fields import Source

OWNERS = ("claim_id", "claimant", "client", "engagement_id")
"""The fields that say which claim a row belongs to."""

_TRIP = {"start": "trip_start", "end": "trip_end"}

Owner = dict[str, str]


@dataclass(slots=True, eq=False)
class Group:
    """The rows of one claim."""

    draft: Draft = field(default_factory=lambda: Draft({}))
    currencies: Currencies = ()
    """What is said of the claim as a whole."""
    line_currencies: list[Currencies] = field(default_factory=list)
    not_supplied: set[str] = field(default_factory=set)
    total: tuple[WrittenAmount, int] | None = None
    """From a total row, with the number of lines that it covers."""
    details: dict[str, dict[object, str]] = field(default_factory=dict)
    """For each audit field of the claim, the values given and where each first stands."""

    def add(
        self,
        source: Source,
        values: Mapping[str, object],
        heading: Currencies,
        details: Mapping[str, object],
    ) -> None:
        """`heading` is what the amount's own heading says, which no row may contradict."""
        of_the_claim = {name: x for name, x in values.items() if name not in ("amount", "currency")}
        self.describe(source.place, of_the_claim, [])
        codes = heading
        amount = cast("WrittenAmount", values["amount"])
        for stated in (cast("Currencies", values.get("currency")), amount.currencies):
            codes = self._narrowed(source.place, codes, stated, "its column says")
        self.line_currencies.append(codes)
        line = {name: _plain(each) for name, each in values.items() if fields()[name].of == "line"}
        if isinstance(line.get("units"), Decimal):
            line["quantity"] = line.pop("units")
        line.update(details)
        self.draft.add_line(source, line)
        self.not_supplied.update(name for name in SUPPLIABLE if name not in line)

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
        signs = [each for each in dict.fromkeys([self.currencies, *self.line_currencies]) if each]
        shared = [code for code in chain(*signs) if all(code in each for each in signs)]
        if signs and not shared:
            self._keep_own_currencies(signs)
        elif self.total and self.total[1] == len(self.draft.lines):
            header.setdefault("stated_total", self.total[0].number)
        header.setdefault("currency", shared[0] if shared else None)
        header["not_supplied"] = [name for name in SUPPLIABLE if name in self.not_supplied] or None
        return self.draft.finish(file, options)

    def _keep_own_currencies(self, signs: list[Currencies]) -> None:
        """With no currency stated for it, the claim is in that of its terms."""
        named = [each[0] for each in signs if len(each) == 1]

        def meant(codes: Currencies) -> str | None:
            """Beside a row in CAD, "$" is that dollar."""
            return next((code for code in (*named, *codes) if code in codes), None)

        of_the_claim = self.draft.header["currency"] = meant(self.currencies)
        lines = list(self.draft.lines)
        for line, codes in zip(lines, self.line_currencies, strict=True):
            if code := meant(codes):
                line["currency"] = code
            elif not of_the_claim:
                place = cast("dict[str, str]", line["source"])["place"]
                message = "the row names no currency, and the others of its claim name several"
                self.fault(place, message, ErrorCode.CURRENCY_MISMATCH)
        self.draft.lines = Packed(lines)

    def _narrow_currency(self, place: str, codes: Currencies) -> None:
        self.currencies = self._narrowed(place, self.currencies, codes, "the claim is in")

    def _narrowed(self, place: str, known: Currencies, codes: Currencies, says: str) -> Currencies:
        if not (known and codes):
            return known or codes or ()
        if not (both := tuple(code for code in known if code in codes)):
            message = f"this is in {codes[0]}, but {says} {known[0]}"
            self.fault(place, message, ErrorCode.CURRENCY_MISMATCH)
        return both or known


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
