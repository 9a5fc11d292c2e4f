"""How much input is accepted. Each limit is a setting of the same name."""

from dataclasses import dataclass
from typing import Literal

from policy.errors import CheckError, ErrorCode

LimitName = Literal[
    "max_claim_bytes",
    "max_lines",
    "max_description_chars",
    "max_file_bytes",
    "max_rows",
    "max_columns",
    "max_workbook_bytes",
]

_MEASURES: dict[LimitName, str] = {
    "max_claim_bytes": "the claim has {:,} bytes",
    "max_lines": "the claim has {:,} lines",
    "max_description_chars": "the description has {:,} characters",
    "max_file_bytes": "the file has at least {:,} bytes",
    "max_rows": "the file has about {:,} rows, counting empty ones",
    "max_columns": "the row has at least {:,} columns, counting empty ones",
    "max_workbook_bytes": "the workbook inflates to at least {:,} bytes",
}


@dataclass(frozen=True, slots=True)
class Limits:
    max_claim_bytes: int = 5_000_000
    max_lines: int = 2000
    max_description_chars: int = 4000
    max_file_bytes: int = 200_000_000
    max_rows: int = 500_000
    max_columns: int = 1000
    max_workbook_bytes: int = 100_000_000

    def enforce(self, name: LimitName, size: int, *, path: str = "") -> None:
        """Refuse a size over the limit, naming the setting that would raise it."""
        limit: int = getattr(self, name)
        if size > limit:
            message = f"{_MEASURES[name].format(size)}; EXPENSECHECK_{name.upper()} is {limit:,}"
            raise CheckError(ErrorCode.TOO_LARGE, message, path=path)
