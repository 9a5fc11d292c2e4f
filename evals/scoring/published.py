"""Scores real lines and category names: `python -m evals.scoring.published FOLDER [--sealed]`."""

import json
import sys
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from adapters.readers.base import Reader
from adapters.readers.embedded import EmbeddedReader
from evals.scoring.publishers import SEALED_PUBLISHERS
from policy.claims.reading import LineText
from policy.terms.categories import OTHER, STANDARD, lineage
from policy.terms.engagement import Engagement

_TERMS = {"currency": "USD", "receipt_threshold": None}


def rows_of(path: Path, *, sealed: bool) -> Iterator[dict[str, Any]]:
    rows = map(json.loads, path.read_text("utf-8").splitlines())
    return (row for row in rows if (row["source"] in SEALED_PUBLISHERS) == sealed)


def line_outcome(reader: Reader, row: dict[str, Any], coded: str | None) -> str:
    """Only the category is on trial. A blank line read as none of the nine is asked about."""
    text = LineText(1, coded, 1, row["description"], row.get("merchant"))
    reading = reader.read([text], list(STANDARD.values())).readings[1]
    doubted = reading.doubt is not None and reading.doubt.true_category != reading.true_category
    is_right = (reading.true_category or OTHER) == row["true_category"]
    if coded:
        return "changed" if not is_right else "doubted" if doubted else "kept"
    is_asked = doubted or reading.true_category in (None, OTHER)
    if is_right:
        return "right, but asked" if doubted and reading.true_category else "right"
    return "asked" if is_asked else "wrong, unasked"


def name_outcome(terms: Engagement, row: dict[str, Any]) -> str:
    category = terms.finest_for(row["name"])
    if category is None:
        return "left to the reader"
    root = lineage(category)[-1]
    return "right" if (root if root in STANDARD else OTHER) == row["true_category"] else "wrong"


def main(folder: Path, *, sealed: bool) -> None:
    reader = EmbeddedReader()
    schedule = [{"category": name, "reimbursable": True, "cap": None} for name in STANDARD]
    terms = Engagement.model_validate(_TERMS | {"schedule": schedule})
    tallies: dict[str, Counter[str]] = {}
    for file in ("published.jsonl", "real.jsonl"):
        for row in rows_of(folder / file, sealed=sealed):
            group = "the nine" if row["true_category"] in STANDARD else "other"
            for trial, coded in (("coded rightly", row["true_category"]), ("blank", None)):
                tally = tallies.setdefault(f"{trial}, {group}", Counter())
                tally[line_outcome(reader, row, coded)] += 1
    for row in rows_of(folder / "category-names.jsonl", sealed=sealed):
        group = "the nine" if row["true_category"] in STANDARD else "other or too broad"
        tallies.setdefault(f"names, {group}", Counter())[name_outcome(terms, row)] += 1
    for trial, tally in sorted(tallies.items()):
        shares = (f"{name} {n} ({n / tally.total():.1%})" for name, n in tally.most_common())
        sys.stdout.write(f"{trial}, of {tally.total()}: {'; '.join(shares)}\n")


if __name__ == "__main__":
    main(Path(sys.argv[1]), sealed="--sealed" in sys.argv[2:])
