"""Scores finer categories on the sealed publishers' lines, by the publishers' own categories.

python -m evals.scoring.finer ../shared/data/reading/published.jsonl
"""

import json
import sys
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from pathlib import Path

from adapters.readers.base import Reader
from adapters.readers.embedded import EmbeddedReader
from evals.scoring.publishers import SEALED_PUBLISHERS
from policy.claims.reading import LineText
from policy.rules.trust import finest_category
from policy.terms.categories import STANDARD, TREE, lineage

# A publisher's category, and those of ours that agree with it.
_FINE = {
    "BOOK & MAGAZINE SUBSCRIPTIONS": ("research",),
    "BUSINESS TRAV - PUBLIC TRANSIT": ("public-transit", "rail"),
    "CONFERENCES/SEMINARS - REGISTRATION FEES": ("conferences",),
    "COURIER SERVICES": ("courier",),
    "COURT FEES": ("filing-fees",),
    "Expenses:Operating:Shipping": ("courier", "postage"),
    "INTERNET": ("telecoms",),
    "PARKING EXPENSES (INTOWN)": ("parking",),
    "PHOTOCOPY, FAX AND PRINTER SUPPLIES": ("office-supplies",),
    "POSTAGE": ("postage",),
    "PRINTING AND REPRODUCTION - THIRD PARTY": ("photocopies", "colour-copies"),
    "STATIONERY AND OFFICE SUPPLIES": ("office-supplies",),
    "TRAINING & DEVELOPMENT - EXTERNAL": ("conferences",),
    "TRAINING & DEVELOPMENT-EXTERNAL": ("conferences",),
    "TRANSPORTATION-TAXIS-CLIENTS": ("taxi",),
}
# A word of a publisher's category that rules out every finer one of ours.
_UNDIVIDED = {"accommodation": "hotel", "air transportation": "air-economy", ":air": "air-economy"}


def score(reader: Reader, rows: Iterable[Mapping[str, str]]) -> dict[str, Counter[str]]:
    """Each line is coded with the standard category above its label, or blank if there is none."""
    tallies: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for row in (row for row in rows if row["source"] in SEALED_PUBLISHERS):
        label = row["publisher_category"] or ""
        if agreeing := _FINE.get(label):
            parent = lineage(agreeing[0])[-1]
            kind = _finer_kind(reader, row["description"], parent if parent in STANDARD else None)
            outcome = "left coarse" if kind is None else "right" if kind in agreeing else "wrong"
            tallies["a finer category"][outcome] += 1
        elif coded := next((_UNDIVIDED[x] for x in _UNDIVIDED if x in label.lower()), None):
            kind = _finer_kind(reader, row["description"], coded)
            tallies["a hotel or a flight"]["wrong" if kind else "left coarse"] += 1
    return dict(tallies)


def _finer_kind(reader: Reader, description: str, coded: str | None) -> str | None:
    text = LineText(1, coded, 1, description)
    reading = reader.read([text], list(TREE.values())).readings[text.line]
    finest = finest_category(reading, text, coded)
    return finest if finest in TREE.keys() - STANDARD.keys() else None


if __name__ == "__main__":
    published = map(json.loads, Path(sys.argv[1]).read_text("utf-8").splitlines())
    for labelled, tally in score(EmbeddedReader(), published).items():
        sys.stdout.write(f"Labelled {labelled}: {tally.total()} lines, {dict(tally)}\n")
