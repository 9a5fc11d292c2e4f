"""What converting any vendor's file involves: drafts, faults, remarks and the chosen columns."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from decimal import Decimal

from adapters.formats.drafts import Draft, validated_field
from adapters.formats.packed import Packed
from adapters.formats.source import NONE_ON_ANY_LINE, Format, InputFile, Item, ReadOptions, Remark
from policy.claims.claim import Suppliable
from policy.errors import CheckError, ErrorCode
from policy.terms.categories import DEFAULT_MAP, STANDARD
from policy.text import normalise

CASH_ADVANCE = re.compile(
    r"(?:less:? )?(?:cash|travel) advance(?: (?:return(?:ed)?|issued|received|repaid|repayment))?",
    re.IGNORECASE,
)
"""Money lent to the claimant or handed back, which some systems list among the expenses."""

_CHOOSABLE = ("matter", "engagement_id")
_OPENING_BYTES = 65_536


def ascii_start(file: InputFile) -> str:
    """The ASCII at the start of a file, which is the same in every encoding that we read."""
    return file.content[:_OPENING_BYTES].replace(b"\0", b"").decode("ascii", "ignore").lstrip()


def plain_amount(amount: Decimal) -> str:
    """The same value without an exponent or padding: 25.00000000 is 25.00, and 0E-8 is 0.00."""
    whole, _, fraction = f"{amount:f}".partition(".")
    return f"{whole}.{fraction.rstrip('0'):0<2}"


def standard_unit(category: str) -> str | None:
    """What a schedule counts this category in, where its name is a common one."""
    code = normalise(category)
    standard = STANDARD.get(DEFAULT_MAP.get(code, code))
    return standard.unit if standard else None


def attendees_as_units(category: str, attendees: int | None) -> int | None:
    """Three people at lunch are three units. Three people in a taxi are one."""
    return attendees if attendees and standard_unit(category) in {"person", "person-day"} else None


@dataclass(slots=True)
class VendorImport:
    """One file's claims. A line may hold an `engagement_id`, which makes it part of another."""

    file: InputFile
    options: ReadOptions
    not_supplied: tuple[Suppliable, ...]
    drafts: dict[object, Draft] = field(default_factory=dict)
    remarks: list[Remark] = field(default_factory=list)

    def chosen_columns(self) -> dict[str, str]:
        columns = self.options.columns
        return {name: columns[name].strip() for name in _CHOOSABLE if name in columns}

    def said_to_be_none(self) -> list[Suppliable]:
        return [x for x in self.not_supplied if self.options.columns.get(x) == NONE_ON_ANY_LINE]

    def draft(self, key: object, header: Mapping[str, object]) -> Draft:
        """The draft for a row. Its first row gives the header."""
        if key not in self.drafts:
            lacking = tuple(x for x in self.not_supplied if x not in self.said_to_be_none())
            self.drafts[key] = Draft({"not_supplied": lacking, **header})
        return self.drafts[key]

    def remark(self, place: str, message: str) -> None:
        self.remarks.append(Remark(_in_file(self.file, place), message))

    def details(self, place: str, facts: Mapping[str, object]) -> dict[str, object]:
        """Those of a row's audit fields that can be used. The remark quotes no value."""
        usable = {}
        for name, value in facts.items():
            if value is None or value == "":
                continue
            try:
                fit = validated_field(name, value)
            except ValueError:
                self.remark(place, f"{name} left out: its value is not one that can be used")
            else:
                usable[name] = plain_amount(fit) if isinstance(fit, Decimal) else fit
        return usable

    def finish(self) -> Iterator[Item]:
        for name in self.said_to_be_none():
            self.remark("", f"no line has any {name}: the sender says so")
        if unused := sorted(self.options.columns.keys() - {*_CHOOSABLE, *self.said_to_be_none()}):
            self.remark("", f"--column does not apply to {', '.join(unused)} in this format")
        drafts = [draft for draft in self.drafts.values() if draft.lines or draft.faults]
        if not drafts:
            self.remark("", "the file holds no expenses to check")
        for draft in drafts:
            engagements = {line.get("engagement_id") for line in draft.lines}
            if "cash_advance" in draft.header and len(engagements) > 1:
                claim = draft.header["claim_id"]
                self.remark("", f"cash_advance left out: {claim} is split between engagements")
        yield from self.remarks
        for draft in drafts:
            for part in [draft] if draft.faults else _by_engagement(draft):
                if not all("matter" in line for line in part.lines):
                    part.mark_not_supplied("matter")
                yield part.finish(self.file, self.options)


def vendor_format(
    name: str,
    recognises: Callable[[InputFile], bool],
    read_rows: Callable[[VendorImport], None],
    not_supplied: tuple[Suppliable, ...] = ("approval", "surcharge"),
) -> Format:
    def read(file: InputFile, options: ReadOptions) -> Iterator[Item]:
        conversion = VendorImport(file, options, not_supplied)
        try:
            read_rows(conversion)
        except CheckError as error:
            place = _in_file(file, error.path.removeprefix(file.name).removeprefix(": "))
            raise CheckError(error.code, error.message, path=place) from None
        yield from conversion.finish()

    return Format(name, recognises, read)


def unreadable(place: str, message: str) -> CheckError:
    """For a fault that belongs to no one claim, so that any of them might lack a row."""
    return CheckError(ErrorCode.MALFORMED, message, path=place)


def _in_file(file: InputFile, place: str) -> str:
    return f"{file.name}: {place}" if place else file.name


def _by_engagement(draft: Draft) -> Iterator[Draft]:
    """A claim is checked against one engagement's terms, and a report may serve several."""
    shares = defaultdict(list)
    for line in draft.lines:
        shares[line.pop("engagement_id", None)].append(line)
    for engagement, lines in shares.items():
        header = dict(draft.header)
        if engagement:
            header |= {
                "claim_id": f"{header['claim_id']}-{engagement}",
                "engagement_id": engagement,
            }
        if len(shares) > 1:
            header.pop("stated_total", None)
            header.pop("cash_advance", None)
        yield Draft(header, Packed(lines))
