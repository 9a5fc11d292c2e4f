"""A spreadsheet of any length, in which no two descriptions are the same."""

import csv
import json
import random
from pathlib import Path

ROWS_A_CLAIM = 5

_LINES = Path(__file__).parents[2] / "data" / "train.jsonl"
_HEADINGS = "claim_id claimant engagement_id matter date category units amount receipt description"


def write_sheet(path: Path, rows: int) -> None:
    """The reader's training lines, each made distinct by a reference."""
    lines = list(map(json.loads, _LINES.read_bytes().splitlines()))
    chance = random.Random(0)
    with path.open("w", encoding="utf-8", newline="") as file:
        sheet = csv.writer(file)
        sheet.writerow(_HEADINGS.split())
        for row in range(rows):
            line, claim = chance.choice(lines), row // ROWS_A_CLAIM
            date = f"2026-{chance.randint(1, 8):02}-{chance.randint(1, 28):02}"
            amount = f"{chance.uniform(8, 95) * line['units']:.2f}"
            owner = f"C-{claim}", f"Person {claim % 400}", "ENG-77", "MTR-77"
            cost = line["coded_category"], line["units"], amount, "yes"
            sheet.writerow((*owner, date, *cost, f"{line['description']} (ref R{row:06})"))
