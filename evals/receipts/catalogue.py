"""The regions, trades and layouts in data/."""

import tomllib
from decimal import ROUND_HALF_UP, Decimal
from functools import cache
from pathlib import Path
from typing import Any, Literal

from policy.fields import Frozen

SETS = {"development": 78, "held-out": 200}
_DATA = Path(__file__).parent / "data"


class Region(Frozen):
    currency: str
    signs: tuple[str, ...]
    point: str = "."
    group: str = ","
    dates: tuple[str, ...]
    taxes: dict[str, Decimal]
    language: Literal["en", "de", "fr"] = "en"
    scale: Decimal = Decimal(1)
    unit: Decimal = Decimal("0.01")
    step: Decimal = Decimal("0.01")
    """Prices are multiples of it."""
    addresses: tuple[str, ...]
    phone: str
    tax_id: str

    def rounded(self, amount: Decimal) -> Decimal:
        return amount.quantize(self.unit, ROUND_HALF_UP)

    def price(self, dollars: float) -> Decimal:
        steps = round(Decimal(dollars) * self.scale / self.step)
        return self.rounded(max(steps, 1) * self.step)

    def number(self, amount: Decimal) -> str:
        return f"{amount:,}".translate(str.maketrans(",.", self.group + self.point))


class Trade(Frozen):
    merchants: tuple[str, ...]
    rows: tuple[int, int]
    goods: tuple[tuple[int, str, str, str], ...]


class ReceiptLayout(Frozen):
    """`text` is a template; evals.receipts.template describes its marks."""

    name: str
    trade: str
    regions: tuple[str, ...]
    paper: Literal["roll", "sheet"]
    tax: Literal["added", "included", "none"]
    text: str

    def prints(self, field: str) -> bool:
        return f"{{{field}}}" in self.text or f"{{{field}:" in self.text


@cache
def region(code: str) -> Region:
    return Region(**_load(_DATA / "regions.toml")[code])


@cache
def trade(name: str) -> Trade:
    return Trade(**_load(_DATA / "trades.toml")[name])


def layouts(set_name: str) -> list[ReceiptLayout]:
    return [
        ReceiptLayout(name=name, paper=paper, **fields)
        for paper in ("roll", "sheet")
        for path in sorted((_DATA / set_name).glob(f"*{paper}s.toml"))
        for name, fields in _load(path).items()
    ]


def _load(path: Path) -> dict[str, Any]:
    return tomllib.loads(path.read_text(encoding="utf-8"))
