"""March 2026 at an invented firm: its claims in the order of sending, its files, and the key."""

import datetime as dt
import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from decimal import Decimal
from pathlib import Path

from evals.month import ordinary, publishers
from evals.month.cases import PLANTERS
from evals.month.firm import Firm
from evals.month.key import Key, PlantedCase
from evals.month.terms import ENGAGEMENTS

SIZES = range(400, 3001)
"""From room for one case of every kind, to as many as there are people for."""
TERMS_FILE = "terms.json"
REFERENCE_FILES = {
    "ecb_rates": "reference/ecb.csv",
    "gsa_rates": "reference/gsa.csv",
    "card_statements": "reference/statement.csv",
}
"""By the setting that names each."""

_FULL_SIZE, _CASES_AT_FULL_SIZE = 2000, 20
_FOREIGN_SHARE = 0.06
# They make the statement cover the whole month.
_OFFICE_CHARGES = [
    publishers.Transaction(
        f"T-{day}", "Facilities Desk", dt.date(2026, 3, day), "PLOVER WATER", Decimal("48.00")
    )
    for day in (1, 31)
]


@dataclass(frozen=True, slots=True)
class Month:
    claim_ids: Sequence[str]
    submissions: Sequence[bytes]
    """More than there are claims, because some are sent twice."""
    files: Mapping[str, bytes]
    cases: Sequence[PlantedCase]

    def receipts_in(self, folder: Path) -> list[Path]:
        return [folder / name for name in self.files if name.endswith(".pdf")]

    def write(self, folder: Path) -> None:
        listings = {
            "claims.jsonl": b"\n".join([*self.submissions, b""]),
            "key.jsonl": b"\n".join([*map(_key_row, self.cases), b""]),
        }
        for name, content in {**self.files, **listings}.items():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_bytes(content)


def generate(size: int, seed: int) -> Month:
    firm = Firm(size, seed)
    wanted = _CASES_AT_FULL_SIZE if size >= _FULL_SIZE else max(1, size // 200 - 1)
    cases = [case for check in PLANTERS for case in _cases(firm, check, wanted)]
    while len(firm.claims) < size:
        claim = firm.claim()
        if firm.random.random() < _FOREIGN_SHARE:
            claim.currency = firm.random.choice(("EUR", "GBP", "CAD"))
    ordinary.fill(firm)
    # An id must give away neither a claim's place in the order nor its case.
    for number, claim in enumerate(firm.random.sample(firm.claims, len(firm.claims)), start=1):
        claim.claim_id = f"MAR-{number:04}"
    sendings = [each for claim in firm.claims for each in claim.submissions()]
    sendings.sort(key=lambda each: each[0])
    statement = publishers.statement_file([*_OFFICE_CHARGES, *firm.transactions])
    files = {
        TERMS_FILE: _json([terms.stated() for terms in ENGAGEMENTS]),
        REFERENCE_FILES["ecb_rates"]: publishers.ecb_file(firm.rates),
        REFERENCE_FILES["gsa_rates"]: publishers.gsa_file(),
        REFERENCE_FILES["card_statements"]: statement,
    }
    return Month(
        claim_ids=sorted(claim.claim_id for claim in firm.claims),
        submissions=[_json(stated) for _, stated in sendings],
        files=files | firm.receipts,
        cases=cases,
    )


def _cases(firm: Firm, check: str, wanted: int) -> list[PlantedCase]:
    key = Key(check)
    while min(key.count(planted=True), key.count(planted=False)) < wanted:
        PLANTERS[check](firm, key)
    return key.cases


def _key_row(case: PlantedCase) -> bytes:
    row = {"check": case.check, "kind": case.kind, "planted": case.is_planted}
    place = {"claim_id": case.claim.claim_id, "lines": case.numbers}
    return _json(row | place | {"amount": case.amount, "related": sorted(case.related)})


def _json(value: object) -> bytes:
    return json.dumps(value, default=str).encode()
