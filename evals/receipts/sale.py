"""The figures of one invented purchase."""

import datetime as dt
from dataclasses import dataclass
from decimal import Decimal
from random import Random

from evals.receipts.catalogue import ReceiptLayout, Region, trade

_ZERO = Decimal(0)
_FIRST_DAY = dt.date(2025, 9, 1)
_SOLD_BY_THE_PIECE = ("shop", "restaurant", "supplier")


@dataclass(frozen=True, slots=True)
class SaleItem:
    name: str
    quantity: int
    price: Decimal

    @property
    def amount(self) -> Decimal:
        return self.quantity * self.price


@dataclass(frozen=True, slots=True)
class Sale:
    date: dt.date
    items: tuple[SaleItem, ...]
    subtotal: Decimal
    discount: Decimal
    service: Decimal
    taxes: dict[str, Decimal]
    tip: Decimal
    total: Decimal

    @property
    def tax(self) -> Decimal:
        return sum(self.taxes.values(), _ZERO)


def invent_sale(layout: ReceiptLayout, region: Region, rng: Random, *, overstated: bool) -> Sale:
    """An overstated sale has a total above its parts, and nothing printed that explains it."""
    items = _items(layout, region, rng)
    subtotal = sum((item.amount for item in items), _ZERO)

    def extra(field: str, chance: float, *percents: str) -> Decimal:
        if not layout.prints(field) or rng.random() >= chance:
            return _ZERO
        return region.rounded(subtotal * Decimal(rng.choice(percents)) / 100)

    discount = extra("discount", 0 if overstated else 0.5, "5", "10", "15")
    service = extra("service", 0 if overstated else 0.7, "10", "12.5")
    tip = extra("tip", 0.85, "10", "15", "18", "20")
    charged = subtotal - discount + service
    rates = {} if layout.tax == "none" else region.taxes
    whole = 100 + (sum(rates.values()) if layout.tax == "included" else 0)
    taxes = {name: region.rounded(charged * rate / whole) for name, rate in rates.items()}
    total = charged + tip + (sum(taxes.values()) if layout.tax == "added" else 0)
    if overstated:
        total += region.rounded(total * rng.randint(4, 30) / 100)
    date = _FIRST_DAY + dt.timedelta(rng.randrange(365))
    return Sale(date, items, subtotal, discount, service, taxes, tip, total)


def _items(layout: ReceiptLayout, region: Region, rng: Random) -> tuple[SaleItem, ...]:
    """The first of a trade's goods is the main one, and is always bought."""
    sold = trade(layout.trade)
    main, *others = sold.goods
    language = ("en", "de", "fr").index(region.language)
    is_counted = layout.trade in _SOLD_BY_THE_PIECE and layout.prints("qty")
    return tuple(
        SaleItem(
            names[language],
            rng.choice((1, 1, 2, 3)) if is_counted else 1,
            region.price(dollars * rng.uniform(0.6, 1.5)),
        )
        for dollars, *names in (main, *rng.sample(others, rng.randint(*sold.rows) - 1))
    )
