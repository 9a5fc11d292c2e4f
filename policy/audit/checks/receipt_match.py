"""A line whose amount or date is not that of its receipt."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from decimal import Decimal

from policy.audit.findings import Found, Gap, Outcomes
from policy.audit.receipt_amounts import in_terms_currency, may_be_in, stated_amounts, unchecked
from policy.audit.subject import Spend, Subject
from policy.claims.receipt import Attachment, Receipt, possible_sums
from policy.terms.parameters import DateLeeway
from policy.text import counted, line_numbers

_BOOKED_AHEAD = ("hotel", "air-economy", "air-premium")


@dataclass(frozen=True, slots=True)
class _Bundle:
    """Lines and files that belong together: a line may have several, and lines may share one."""

    spends: Sequence[Spend]
    files: Sequence[Attachment]

    @property
    def lines(self) -> list[int]:
        return [spend.number for spend in self.spends]

    def gaps(self, why: str) -> Iterator[Gap]:
        return (Gap(why, line) for line in self.lines)


def receipt_match(subject: Subject, leeway: DateLeeway) -> Outcomes:
    files: dict[int, list[Attachment]] = {}
    for each in subject.sources.attachments:
        files.setdefault(each.line, []).append(each)
    for bundle in _bundles(subject, files):
        yield from _compare_totals(subject, bundle)
    for spend in subject.spends:
        if spend.number in files:
            yield from _compare_dates(spend, files[spend.number], leeway)
        elif spend.line.receipt:
            yield Gap("no receipt file is attached", spend.number)


def _bundles(subject: Subject, files: dict[int, list[Attachment]]) -> Iterator[_Bundle]:
    spends = {spend.number: spend for spend in subject.spends}
    users: dict[str, list[int]] = {}
    for each in subject.sources.attachments:
        users.setdefault(each.identity, []).append(each.line)
    left = set(files)
    for first in files:
        shared: dict[str, Attachment] = {}
        lines, waiting = [], [first]
        while waiting:
            if (line := waiting.pop()) in left:
                left.remove(line)
                lines.append(line)
                for each in files[line]:
                    shared.setdefault(each.identity, each)
                    waiting += users.pop(each.identity, [])
        if lines:
            yield _Bundle([spends[line] for line in sorted(lines)], list(shared.values()))


def _compare_totals(subject: Subject, bundle: _Bundle) -> Outcomes:
    receipts = [each.receipt for each in bundle.files if each.receipt.total]
    claimed = _claimed(subject, bundle.spends, receipts)
    # An invoice and its card slip are two files for one charge, so a file need not count.
    supported = possible_sums([*_totals(each), Decimal(0)] for each in receipts) - {Decimal(0)}
    supported |= possible_sums(map(_totals, receipts))
    if receipts and any(x in supported or (x < 0 and -x in supported) for x in claimed):
        return
    if len(receipts) < len(bundle.files):
        yield unchecked(bundle.lines, [x.file for x in bundle.files if not x.receipt.total])
    elif not claimed:
        yield from bundle.gaps("the line states no amount in the currency of its receipt")
    else:
        yield _other_total(subject, bundle, claimed[0])


def _claimed(subject: Subject, spends: Sequence[Spend], read: Sequence[Receipt]) -> list[Decimal]:
    """The lines' sum in each currency that all of them state and all the receipts allow."""
    stated = [stated_amounts(subject, spend) for spend in spends]
    return [
        sum((each[code] for each in stated), Decimal(0))
        for code in stated[0]
        if all(code in each for each in stated) and all(may_be_in(each, code) for each in read)
    ]


def _totals(receipt: Receipt) -> list[Decimal]:
    if receipt.total is None:
        return []
    total = receipt.total.value
    return [total, *(each.copy_sign(total) for each in receipt.other_totals)]


def _other_total(subject: Subject, bundle: _Bundle, claimed: Decimal) -> Found:
    printed = sum((_totals(each.receipt)[0] for each in bundle.files), Decimal(0))
    difference = abs(abs(claimed) - abs(printed) if claimed < 0 else claimed - printed)
    names = [each.file for each in bundle.files]
    verb = "states" if len(bundle.lines) == 1 else "together state"
    source = "the receipt {} shows" if len(names) == 1 else "the receipts {} show"
    return Found(
        lines=bundle.lines,
        amount=in_terms_currency(subject, bundle.spends[0], bundle.files[0].receipt, difference),
        message=f"{line_numbers(bundle.lines).capitalize()} {verb} {claimed:,f}, and "
        f"{source.format(', '.join(names))} a total of {printed:,f}.",
        details={"differs": "total", "files": names, "stated": claimed, "printed": printed},
    )


def _compare_dates(spend: Spend, files: Sequence[Attachment], leeway: DateLeeway) -> Outcomes:
    allowed = max(leeway.days, leeway.booking_days if spend.category in _BOOKED_AHEAD else 0)
    receipts = [each.receipt for each in files]
    days = [day for x in receipts if x.date for day in (x.date.value, *x.other_dates)]
    nearest = min(days, key=lambda day: abs(day - spend.date), default=None)
    if nearest and abs(nearest - spend.date).days <= allowed:
        return
    if any(each.total and not each.date for each in receipts):
        yield Gap("no date could be read from the receipt", spend.number)
    elif nearest and all(each.date for each in receipts):
        names = [each.file for each in files]
        yield Found(
            lines=[spend.number],
            message=f"Line {spend.number} is dated {spend.date}, and the nearest date on "
            f"{', '.join(names)} is {nearest}, {counted(abs(nearest - spend.date).days, 'day')} "
            f"{'earlier' if nearest < spend.date else 'later'}.",
            details={"differs": "date", "files": names, "stated": spend.date, "printed": nearest},
        )
