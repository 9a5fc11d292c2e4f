"""The firm's engagements. Every check is on in each, with thresholds that differ between them."""

import datetime as dt
from dataclasses import dataclass
from decimal import Decimal
from typing import Any

START, END = dt.date(2025, 10, 1), dt.date(2026, 9, 30)
RATE_RISE = dt.date(2026, 3, 16)
MILEAGE_RATES = {dt.date(2026, 1, 1): Decimal("0.725"), RATE_RISE: Decimal("0.76")}
FAX_CEILING = 300


@dataclass(frozen=True, slots=True)
class MonthTerms:
    engagement_id: str
    client: str
    meals_cap: int
    split_limit: int
    age_days: int
    per_person: int
    cabin_hours: int
    alcohol_percent: int
    route_percent: int
    exchange_percent: int
    card_days: int

    @property
    def matter(self) -> str:
        return self.engagement_id.replace("ENG", "MTR")

    def stated(self) -> dict[str, Any]:
        caps = {
            "air-economy": 900,
            "air-premium": 4000,
            "hotel": 400,
            "meals": self.meals_cap,
            "client-entertainment": 150,
            "ground-transport": 400,
            "courier-print": None,
        }
        return {
            "engagement_id": self.engagement_id,
            "client": self.client,
            "matter": self.matter,
            "start": START,
            "end": END,
            "currency": "USD",
            "receipt_threshold": 25,
            "schedule": [
                *({"category": name, "reimbursable": True, "cap": caps[name]} for name in caps),
                {"category": "staff-entertainment", "reimbursable": False},
            ],
            "audit": self._audit(),
        }

    def _audit(self) -> dict[str, Any]:
        return {
            "duplicate": {},
            "split-purchase": {"limit": self.split_limit},
            "daily-total": {},
            "claim-age": {"days": self.age_days},
            "ceiling": {"limits": [{"amount": FAX_CEILING, "per": "month", "category": "fax"}]},
            "per-diem": {},
            "mileage": {
                "tolerance": Decimal(self.route_percent) / 100,
                "rates": [{"from": day, "rate": rate} for day, rate in MILEAGE_RATES.items()],
            },
            "exchange-rate": {"tolerance": Decimal(self.exchange_percent) / 100},
            "attendees": {"per_person": self.per_person},
            "alcohol": {"share": Decimal(self.alcohol_percent) / 100},
            "restricted-merchant": {
                "merchants": ["Luckystar", "Velvet Room", "Casino"],
                "mccs": ["7995", "7800-7802"],
            },
            "personal-items": {},
            "cabin": {"min_hours": self.cabin_hours},
            "billable-flag": {},
            "after-employment": {},
            "card-match": {"days": self.card_days},
            "receipt-match": {},
            "receipt-arithmetic": {},
            "vat-invoice": {"country": "GB"},
        }


ENGAGEMENTS = (
    MonthTerms("ENG-101", "Corvane Retail", 110, 750, 60, 50, 6, 25, 10, 3, 3),
    MonthTerms("ENG-102", "Ostrava Mutual", 120, 1000, 45, 60, 5, 20, 5, 2, 2),
    MonthTerms("ENG-103", "Pellam Foods", 100, 750, 90, 45, 8, 30, 15, 5, 3),
    MonthTerms("ENG-104", "Quarrie Energy", 130, 1200, 60, 75, 6, 25, 10, 3, 1),
    MonthTerms("ENG-105", "Tessaly Health", 105, 900, 40, 55, 4, 15, 20, 4, 2),
)


def mileage_rate(day: dt.date) -> Decimal:
    return MILEAGE_RATES[max(start for start in MILEAGE_RATES if start <= day)]
