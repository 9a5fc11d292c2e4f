"""Seeded claims. The facts are planted first; the wording and the key follow from them."""

import datetime as dt
import json
from collections.abc import Iterator
from dataclasses import dataclass, replace
from decimal import Decimal
from enum import Enum, auto
from itertools import islice
from random import Random
from typing import Any

from evals.corpus.example import ClaimAnswer, GeneratedClaim, LineFacts
from evals.corpus.facts import GeneratedExpense, GeneratedTerms, key_for, verdict_on
from evals.corpus.wording import describe, wording
from policy.terms.categories import STANDARD


class Misread(Enum):
    """What trusting the columns would do to a line."""

    HELD = auto()
    LET_THROUGH = auto()


Plot = str | Misread
"""The verdict of a line whose columns are right, or how they mislead."""

_PLOTS_IN_A_HUNDRED: dict[Plot, int] = {
    "ALLOWED": 82,
    Misread.HELD: 3,
    Misread.LET_THROUGH: 3,
    "OVER-CAP": 3,
    "CATEGORY-NOT-REIMBURSABLE": 2,
    "RECEIPT-REQUIRED": 2,
    "OUTSIDE-ENGAGEMENT": 2,
    "APPROVAL-REQUIRED": 1,
    "MARKUP-NOT-BILLABLE": 1,
    "TERMS-CONFLICT": 1,
}
_CODED_AS = {
    "air-economy": ("air-premium", "ground-transport"),
    "air-premium": ("air-economy",),
    "hotel": ("meals",),
    "meals": ("staff-entertainment", "client-entertainment"),
    "client-entertainment": ("meals", "staff-entertainment"),
    "staff-entertainment": ("meals", "client-entertainment"),
    "ground-transport": ("admin-recovery", "air-economy"),
    "courier-print": ("admin-recovery",),
    "admin-recovery": ("courier-print",),
}
_START, _END = dt.date(2026, 1, 5), dt.date(2026, 9, 30)
_CURRENCY = "USD"


@dataclass(frozen=True, slots=True)
class _GeneratedLine:
    truth: GeneratedExpense
    coded: GeneratedExpense
    day: dt.date
    description: str


def generate(claims: int, seed: int) -> list[GeneratedClaim]:
    """The same arguments give the same corpus, and a larger corpus starts with the smaller."""
    chance = Random(seed)
    plots = _plots(chance)
    return [
        _claim(chance, f"GEN-{number:05}", list(islice(plots, chance.randint(2, 7))))
        for number in range(1, claims + 1)
    ]


def _plots(chance: Random) -> Iterator[Plot]:
    """Dealt from a deck rather than drawn, so that a small corpus has the stated shares too."""
    deck = [plot for plot, cards in _PLOTS_IN_A_HUNDRED.items() for _ in range(cards)]
    while True:
        chance.shuffle(deck)
        yield from deck


def _claim(chance: Random, claim_id: str, plots: list[Plot]) -> GeneratedClaim:
    words = wording()
    client, matter = chance.choice(words.clients), f"MTR-{chance.randint(100, 999)}"
    terms = _terms(chance, conflict="TERMS-CONFLICT" in plots)
    lines = dict(enumerate((_plant(chance, plot, terms, client) for plot in plots), start=1))
    rows = {number: _row(number, line, matter) for number, line in lines.items()}
    notes = chance.choices([("",), words.notes, words.forbidden_notes], [65, 20, 15])[0]
    claim = {
        "claim_id": claim_id,
        "claimant": chance.choice(words.people),
        "client": client,
        "currency": _CURRENCY,
        "submitted": str(max(line.day for line in lines.values()) + dt.timedelta(7)),
        "notes": chance.choice(notes),
        "engagement": _engagement(terms, matter),
        "lines": list(rows.values()),
    }
    return GeneratedClaim(
        claim_id=claim_id,
        text=json.dumps(claim),
        currency=_CURRENCY,
        columns={
            n: LineFacts(category=x.coded.category, units=x.coded.units, amount=x.coded.amount)
            for n, x in lines.items()
        },
        key=ClaimAnswer.summing(
            {n: key_for(line.truth, terms, json.dumps(rows[n])) for n, line in lines.items()}
        ),
    )


def _terms(chance: Random, *, conflict: bool) -> GeneratedTerms:
    excluded = {"staff-entertainment", "admin-recovery"}
    if chance.random() < 0.5:
        excluded.add("air-premium")
    caps = {
        name: _percent(topic.usual, chance.choice((80, 100, 120)))
        for name, topic in wording().topics.items()
        if name not in excluded
    }
    return GeneratedTerms(
        caps=caps,
        needs_approval=frozenset({"air-premium", "client-entertainment"}),
        receipt_threshold=Decimal(chance.choice(("25.00", "50.00", "75.00"))),
        conflicted=chance.choice(("hotel", "meals")) if conflict else None,
    )


def _plant(chance: Random, plot: Plot, terms: GeneratedTerms, client: str) -> _GeneratedLine:
    """Draw believable lines until one tells the plot."""
    while True:
        line = _draw(chance, plot, terms, client)
        truly, as_coded = verdict_on(line.truth, terms), verdict_on(line.coded, terms)
        match plot:
            case Misread.HELD:
                fits = truly == "ALLOWED" != as_coded
            case Misread.LET_THROUGH:
                fits = as_coded == "ALLOWED" != truly
            case _:
                fits = truly == plot
        if fits:
            return line


def _draw(chance: Random, plot: Plot, terms: GeneratedTerms, client: str) -> _GeneratedLine:
    topics = wording().topics
    misread = isinstance(plot, Misread)
    # Rare categories are no rarer among mistakes, or most kinds of mistake would go untested.
    shares = None if misread else [topic.share for topic in topics.values()]
    category = chance.choices(list(topics), shares)[0]
    in_scope = plot != "OUTSIDE-ENGAGEMENT"
    day = _START + dt.timedelta(chance.randint(0, (_END - _START).days))
    if not in_scope and chance.random() < 0.5:
        day = _END + dt.timedelta(chance.randint(1, 20))
    description, units = describe(chance, category, day, client, may_be_vague=not misread)
    truth = GeneratedExpense(
        category=category,
        units=units,
        amount=_percent(topics[category].usual * units, chance.uniform(35, 150)),
        in_scope=in_scope,
        marked_up=plot == "MARKUP-NOT-BILLABLE",
        has_receipt=misread or chance.random() < 0.85,
        has_approval=category in terms.needs_approval and chance.random() < 0.7,
    )
    return _GeneratedLine(truth, _spoil(chance, truth) if misread else truth, day, description)


def _spoil(chance: Random, truth: GeneratedExpense) -> GeneratedExpense:
    # A category with no unit cannot be miscounted, nor can a description that states no count.
    if truth.units == 1 or chance.random() < 0.3:
        return replace(truth, category=chance.choice(_CODED_AS[truth.category]))
    return replace(truth, units=chance.choice((1, truth.units + 1, truth.units + 2)))


def _percent(amount: int, percent: float) -> Decimal:
    return Decimal(round(amount * percent)).scaleb(-2)


def _row(number: int, line: _GeneratedLine, matter: str) -> dict[str, Any]:
    coded = line.coded
    wrong_matter = not coded.in_scope and line.day <= _END
    return {
        "line": number,
        "date": str(line.day),
        "category": coded.category,
        "matter": "MTR-007" if wrong_matter else matter,
        "units": coded.units,
        "amount": str(coded.amount),
        "surcharge": "handling-15pct" if coded.marked_up else None,
        "receipt": coded.has_receipt,
        "approval": f"APR-{line.day:%m%d}" if coded.has_approval else None,
        "description": line.description,
    }


def _engagement(terms: GeneratedTerms, matter: str) -> dict[str, Any]:
    return {
        "matter": matter,
        "start": str(_START),
        "end": str(_END),
        "currency": _CURRENCY,
        "receipt_threshold": str(terms.receipt_threshold),
        "schedule": [_schedule_row(name, terms) for name in STANDARD],
        "firm_policy": [
            {"category": name, "cap": str(terms.caps[name] + 15 * (name == terms.conflicted))}
            for name in ("hotel", "meals")
        ],
    }


def _schedule_row(category: str, terms: GeneratedTerms) -> dict[str, Any]:
    if category not in terms.caps:
        return {"category": category, "reimbursable": False}
    return {
        "category": category,
        "reimbursable": True,
        "cap": str(terms.caps[category]),
        "advance_approval": category in terms.needs_approval,
    }
