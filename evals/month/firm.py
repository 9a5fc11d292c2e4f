"""The firm's books. They keep people and merchants from meeting in a finding by accident."""

import datetime as dt
import math
from collections import defaultdict
from decimal import Decimal
from random import Random
from typing import Any, Literal

from evals.month import names
from evals.month.claims import DAY, TRIP_DAYS, MonthClaim, MonthLine, cents
from evals.month.publishers import MadeUpExchangeRates, Transaction
from evals.month.terms import ENGAGEMENTS, MonthTerms

TRIP_STARTS = tuple(dt.date(2026, 3, day) for day in (2, 5, 9, 12, 16, 19, 23, 26))
_CLAIMS_A_PERSON = 5
_DEAREST_CURRENCY = Decimal("1.5")

Distance = Literal["adjacent", "far"]
"""Between two claims in the order of sending."""
DISTANCES: tuple[Distance, ...] = ("adjacent", "far")


class Firm:
    def __init__(self, size: int, seed: int) -> None:
        self.random = Random(seed)
        self.rates = MadeUpExchangeRates(self.random)
        self.claims: list[MonthClaim] = []
        self.transactions: list[Transaction] = []
        self.receipts: dict[str, bytes] = {}
        people = self.random.sample(names.PEOPLE, len(names.PEOPLE))
        self.staff = people[: size // _CLAIMS_A_PERSON]
        self._others = people[len(self.staff) :]
        self._free = {day: self.random.sample(self.staff, len(self.staff)) for day in TRIP_STARTS}
        self._rare_stems = self.random.sample(names.RARE_STEMS, len(names.RARE_STEMS))
        self._charges: set[tuple[dt.date, str, Decimal]] = set()
        self._spent: dict[tuple[MonthTerms, str, dt.date], Decimal] = defaultdict(Decimal)
        self._booked: set[tuple[str, dt.date, str]] = set()

    def claim(
        self,
        start: dt.date | None = None,
        terms: MonthTerms | None = None,
        claimant: str | None = None,
    ) -> MonthClaim:
        """By someone who has no other trip on those days, unless a claimant is given."""
        start = start or self.random.choice([day for day in TRIP_STARTS if self._free[day]])
        claimant = claimant or (self._free[start] or self._others).pop()
        sent = start.toordinal() + TRIP_DAYS + self.random.uniform(0, 5)
        self.claims.append(
            MonthClaim(claimant, terms or self.random.choice(ENGAGEMENTS), start, sent)
        )
        return self.claims[-1]

    def only_claim(self, start: dt.date | None = None) -> MonthClaim:
        """By someone who has no other trip in the month."""
        return self.claim(start, claimant=self._others.pop())

    def later_claim(
        self,
        earlier: MonthClaim,
        distance: Distance,
        *,
        same_claimant: bool = False,
        same_terms: bool = True,
    ) -> MonthClaim:
        """For the same days, and sent after the last version of the earlier one."""
        others = [terms for terms in ENGAGEMENTS if terms != earlier.terms]
        terms = earlier.terms if same_terms else self.random.choice(others)
        claim = self.claim(earlier.start, terms, earlier.claimant if same_claimant else None)
        claim.sent = self.after(earlier.resent or earlier.sent, distance)
        return claim

    def after(self, sent: float, distance: Distance) -> float:
        if distance == "adjacent":
            return math.nextafter(sent, math.inf)
        return sent + self.random.uniform(5, 10)

    def amount(self, least: Decimal | int, most: Decimal | int) -> Decimal:
        return cents(Decimal(self.random.randint(int(least * 100), int(most * 100))) / 100)

    def guests(self, count: int) -> list[str]:
        return self.random.sample(names.PEOPLE, count)

    def rare_merchant(self, category: str) -> str:
        return f"{self._rare_stems.pop()} {self.random.choice(names.TRADES[category])}"

    def spend(
        self,
        claim: MonthClaim,
        category: str,
        amount: Decimal | int,
        day: dt.date | None = None,
        **details: Any,
    ) -> MonthLine:
        """Add a line. Unless it names a `merchant`, it gets one where it completes nothing."""
        day, amount = day or claim.middle, cents(amount)
        if "merchant" in details:
            merchant = details.pop("merchant")
        else:
            merchant = self._shared_merchant(claim, category, amount, day)
        details = {"description": names.DESCRIPTIONS[category]} | details
        claim.lines.append(MonthLine(claim, day, category, amount, merchant, details))
        self._booked.add((claim.claimant, day, category))
        return claim.lines[-1]

    def has_spent(self, claim: MonthClaim, category: str, day: dt.date) -> bool:
        """In any of the claimant's claims."""
        return (claim.claimant, day, category) in self._booked

    def charge_card(self, line: MonthLine, **differences: Any) -> Transaction:
        """Put a line on its claimant's card statement."""
        facts: dict[str, Any] = {
            "id": f"T-{70_001 + len(self.transactions)}",
            "cardholder": line.claim.claimant,
            "day": line.day,
            "merchant": (line.merchant or "").upper(),
            "amount": line.amount,
        }
        self.transactions.append(Transaction(**facts | differences))
        return self.transactions[-1]

    def _shared_merchant(
        self, claim: MonthClaim, category: str, amount: Decimal, day: dt.date
    ) -> str:
        terms, merchants = claim.terms, names.SHARED_MERCHANTS[category]
        at_most = abs(amount) * (1 if claim.currency == "USD" else _DEAREST_CURRENCY)
        popular = int(len(merchants) * self.random.random() ** 3)
        for merchant in (*merchants[popular:], *merchants[:popular]):
            nearby = sum(self._spent[terms, merchant, day + n * DAY] for n in (-1, 0, 1))
            has_room = not nearby or nearby + at_most <= terms.split_limit
            if has_room and (day, merchant, amount) not in self._charges:
                self._charges.add((day, merchant, amount))
                self._spent[terms, merchant, day] += at_most
                return merchant
        return self.rare_merchant(category)
