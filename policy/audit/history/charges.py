"""What is remembered of a line, and the keys that it is found by.

This outlives a claim's retention, so names are kept only as hashes, which a store salts.
It is a stored format: changing a hash or a key needs a migration.
"""

import datetime as dt
import hashlib
import hmac
import re
from collections.abc import Iterator
from decimal import Decimal
from functools import lru_cache
from typing import NamedTuple

from policy.claims.claim import Claim, Line
from policy.rules.left_out import lines_left_out
from policy.text import normalise

_APOSTROPHES = re.compile(r"['’`]")
_TRIMMINGS = re.compile(r"^the-|(?:-(?:co|corp|gmbh|inc|limited|llc|llp|ltd|plc))+$")


def _hash(*parts: object) -> str:
    return hashlib.sha256("\0".join(map(str, parts)).encode()).hexdigest()[:16]


@lru_cache(maxsize=4096)
def merchant_key(name: str) -> str:
    """The same for "The Joe's Diner, Inc." and "JOES DINER"."""
    return _TRIMMINGS.sub("", normalise(_APOSTROPHES.sub("", name).replace("&", " and "))) or name


def _salted(hashed: str | None, salt: bytes) -> str | None:
    """Over the plain hash and not the name, because stored format 1 kept only that."""
    return hashed and hmac.digest(salt, hashed.encode(), "sha256").hex()[:16]


def claimant_hash(name: str, salt: bytes | None = None) -> str | None:
    hashed = _hash(normalise(name))
    return _salted(hashed, salt) if salt else hashed


def receipt_key(sha256: str) -> str:
    return _hash("receipt", sha256)


def engagement_key(engagement: str) -> str:
    return _hash("engagement", engagement.casefold())


class Charge(NamedTuple):
    """A line without its number or its words. One that stays equal is an unchanged line."""

    claimant: str | None
    engagement: str
    date: dt.date
    merchant: str | None
    amount: Decimal
    currency: str | None
    """None if the claim left it to its terms."""
    category: str
    """As coded, because a line is filed before it is read."""
    units: int
    personal: bool
    card_transaction: str | None
    receipts: tuple[str, ...]

    def same_charge(self) -> str:
        return _hash("charge", self.merchant, self.date, self.amount.normalize())

    def shares_engagement_with(self, other: "Charge") -> bool:
        return self.engagement.casefold() == other.engagement.casefold()

    def merchant_on(self, day: dt.date) -> set[str]:
        """The keys to look under: within the engagement, by any claimant.

        Spellings of the id meet under its capitals. Older lines are only under the id as typed.
        """
        return self._merchant_keys(day, self.engagement.lower())

    def _merchant_keys(self, day: dt.date, *also: str) -> set[str]:
        spellings = {self.engagement, self.engagement.upper(), *also}
        return {_hash("merchant", each, self.merchant, day) for each in spellings}

    def claimant_on(self, day: dt.date) -> str:
        return _hash("claimant", self.claimant, day)

    def same_receipts(self) -> list[str]:
        return list(map(receipt_key, self.receipts))

    def filed_under(self) -> Iterator[str]:
        if self.merchant:
            yield from (self.same_charge(), *self._merchant_keys(self.date))
        if self.claimant:
            yield self.claimant_on(self.date)
        yield from self.same_receipts()


class Version(NamedTuple):
    """One submission of a claim: its charges by line number."""

    source_version: int | None
    charges: dict[int, Charge]
    """Empty if the submission was not a valid claim."""
    left_out: tuple[int, ...] = ()
    """The lines that are not going to the client. Stored format 1 did not say."""

    def filed_under(self) -> set[str]:
        """Always under its engagement too, whose terms may gain a ceiling later."""
        charges = self.charges.values()
        engagements = map(engagement_key, {charge.engagement for charge in charges})
        return {*engagements, *(key for charge in charges for key in charge.filed_under())}

    def billed(self) -> dict[int, Charge]:
        left_out = set(self.left_out)
        return {n: x for n, x in self.charges.items() if n not in left_out and not x.personal}

    def salted(self, salt: bytes) -> "Version":
        charges = {
            line: x._replace(claimant=_salted(x.claimant, salt), merchant=_salted(x.merchant, salt))
            for line, x in self.charges.items()
        }
        return self._replace(charges=charges)


def version_of(claim: Claim) -> Version:
    claimant = claimant_hash(claim.claimant) if claim.claimant else None
    charges = {line.line: _charge(claim, claimant, line) for line in claim.lines}
    return Version(claim.source_version, charges, tuple(lines_left_out(claim.lines)))


def invalid_version(source_version: int | None) -> Version | None:
    """It withdraws no lines, but its source version makes lower ones stale."""
    return None if source_version is None else Version(source_version, {})


def engagement_of(claim: Claim) -> str:
    """Empty if nothing tells which other claims are for the same engagement."""
    if claim.engagement_id or (terms := claim.engagement) is None:
        return claim.engagement_id or ""
    return "; ".join(sorted(terms.all_matters)) or terms.engagement_id or terms.client or ""


def _charge(claim: Claim, claimant: str | None, line: Line) -> Charge:
    # A claim that names an engagement may be checked on registered terms, whatever it carries.
    own_terms = None if claim.engagement_id else claim.engagement
    return Charge(
        claimant=claimant,
        engagement=engagement_of(claim),
        date=line.date,
        merchant=_hash(merchant_key(line.merchant)) if line.merchant else None,
        amount=line.amount,
        currency=line.currency or claim.currency or (own_terms.currency if own_terms else None),
        category=line.category,
        units=line.units,
        personal=line.personal,
        card_transaction=line.card_transaction_id,
        receipts=tuple(sorted(set(filter(None, map(claim.sha256_of, line.attachments))))),
    )
