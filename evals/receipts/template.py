"""Fills a layout's template with a sale.

A template has one row to a line, with `|` between cells. A row may open with `^` (centred), then
`*` (bold) or `!` (bold and large). `---` is a rule and `===` a new page. `<a~b>` is one of several
wordings, and `#` a random digit. `{total}` is a bare amount and `{total:$}` has its currency. A
row with `{item}` or `{tax_name}` repeats, and a row whose amount is zero is left out.
"""

import datetime as dt
import re
from collections.abc import Iterator
from dataclasses import dataclass
from decimal import Decimal
from random import Random

from evals.receipts.catalogue import ReceiptLayout, Region, trade
from evals.receipts.sale import Sale

Fields = dict[str, object]
_GUESTS = ("A. Okafor", "M. Lindqvist", "R. Tanaka", "J. Moreau", "P. Iyer", "S. Brandt")


@dataclass(frozen=True, slots=True)
class TemplateRow:
    cells: tuple[str, ...]
    centred: bool
    bold: bool
    large: bool

    @property
    def is_rule(self) -> bool:
        return self.cells == ("---",)


@dataclass(frozen=True, slots=True)
class _RegionalAmount:
    amount: Decimal
    region: Region
    sign: str

    def __format__(self, spec: str) -> str:
        number = self.region.number(self.region.rounded(self.amount))
        return self.sign.format(number) if spec == "$" else number


def fill(layout: ReceiptLayout, region: Region, sale: Sale, rng: Random) -> list[list[TemplateRow]]:
    """The rows of each page."""
    sign = rng.choice(region.signs)
    text = re.sub(r"<(.*?)>", lambda found: rng.choice(found[1].split("~")), layout.text)
    common = _details(layout, region, sale, rng) | _amounts(region, sale, rng)

    def rows(page: str) -> Iterator[TemplateRow]:
        for line in _with_digits(page, rng).strip("\n").split("\n"):
            for repeat in _repeats(line, region, sale):
                known = common | repeat
                used = {name: known[name] for name in re.findall(r"{(\w+)", line)}
                if Decimal(0) not in used.values():
                    money = {
                        name: _RegionalAmount(value, region, sign)
                        for name, value in used.items()
                        if isinstance(value, Decimal)
                    }
                    yield _row(line.format_map(used | money))

    return [list(rows(page)) for page in text.split("===")]


def _row(line: str) -> TemplateRow:
    text = line.lstrip("^*!")
    marks = line.removesuffix(text)
    return TemplateRow(
        tuple(text.split("|")), "^" in marks, "*" in marks or "!" in marks, "!" in marks
    )


def _with_digits(text: str, rng: Random) -> str:
    return re.sub("#", lambda _: str(rng.randrange(10)), text)


def _repeats(line: str, region: Region, sale: Sale) -> list[Fields]:
    if "{item}" in line:
        return [
            {"item": each.name, "qty": each.quantity, "price": each.price, "amount": each.amount}
            for each in sale.items
        ]
    if "{tax_name}" in line:
        return [
            {"tax_name": name, "rate": f"{region.number(region.taxes[name])}%", "tax": amount}
            for name, amount in sale.taxes.items()
        ]
    return [{}]


def _details(layout: ReceiptLayout, region: Region, sale: Sale, rng: Random) -> Fields:
    style = rng.choice(region.dates)
    hour = rng.randint(11, 22)
    return {
        "merchant": rng.choice(trade(layout.trade).merchants),
        "address": rng.choice(region.addresses),
        "phone": _with_digits(region.phone, rng),
        "tax_id": _with_digits(region.tax_id, rng),
        "currency": region.currency,
        "guest": rng.choice(_GUESTS),
        "date": sale.date.strftime(style),
        "earlier": (sale.date - dt.timedelta(rng.randint(1, 4))).strftime(style),
        "later": (sale.date + dt.timedelta(rng.choice((7, 14, 30)))).strftime(style),
        "time": f"{hour}:{rng.randrange(60):02}",
        "start": f"{hour - 1}:{rng.randrange(60):02}",
        "zero": region.number(region.rounded(Decimal(0))),
    }


def _amounts(region: Region, sale: Sale, rng: Random) -> Fields:
    note = rng.choice((10, 20, 50)) * (100 if region.scale > 10 else 1)
    cash = (sale.total // note + 1) * note
    before_tip = sale.total - sale.tip
    return {
        "subtotal": sale.subtotal,
        "discount": sale.discount,
        "service": sale.service,
        "tax": sale.tax,
        "tip": sale.tip,
        "total": sale.total,
        "before_tip": before_tip,
        "net": before_tip - sale.tax,
        "cash": cash,
        "change": cash - sale.total,
        "unrelated": region.price(rng.uniform(20, 300)),
        **{f"tip{share}": sale.subtotal * share / 100 for share in (15, 18, 20)},
        **{f"with{share}": sale.total + sale.subtotal * share / 100 for share in (15, 18, 20)},
    }
