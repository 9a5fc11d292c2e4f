"""Gathering another format's rows into native claims."""

import hashlib
import json
import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cache
from pathlib import PurePath
from typing import cast

from pydantic import TypeAdapter, ValidationError

from adapters.formats.packed import Packed
from adapters.formats.source import Document, InputFile, ReadOptions, Refusal
from policy.claims.claim import Claim, Line, Suppliable
from policy.errors import CheckError, ErrorCode
from policy.fields import Source

MADE_UP_ID = re.compile(r".*-[0-9]{4}-[0-9]{2}(?:-[0-9a-f]{8})?(?:\.[0-9]+)?", re.DOTALL)
"""As `_made_up_id` gives it, or with the number that the service adds if that id is taken."""

_LONGEST_STEM = 100


@dataclass(slots=True)
class Draft:
    """`header` and each line hold native keys. Values may be dates and Decimals, never floats."""

    header: dict[str, object]
    lines: Packed[dict[str, object]] = field(default_factory=Packed)
    faults: list[CheckError] = field(default_factory=list)
    """One for each row that could not be read, with the row's place as its path."""
    surplus: int = 0
    """Rows past the limit on lines. They are counted for the refusal, and not read."""

    def add_line(self, source: Source, fields: Mapping[str, object]) -> None:
        self.lines.append(
            {**_given(fields), "source": {"place": source.place, "text": source.text}}
        )

    def mark_not_supplied(self, name: Suppliable) -> None:
        lacking = cast("tuple[Suppliable, ...]", self.header["not_supplied"])
        self.header["not_supplied"] = tuple(sorted({*lacking, name}))

    def require_one_currency(self, currency: str | None) -> None:
        first = self.header.setdefault("currency", currency)
        if currency != first:
            raise ValueError(
                f"the currency is {currency!r:.20}, but an earlier row's is {first!r:.20}"
            )

    @contextmanager
    def reading_row(self, place: str) -> Iterator[None]:
        """Keep what is wrong with a row as a fault of its claim, and go on to the next row."""
        try:
            yield
        except CheckError as error:
            self.faults.append(error)
        except ValueError as error:
            self.faults.append(CheckError(ErrorCode.INVALID_CLAIM, str(error), path=place))

    def finish(self, file: InputFile, options: ReadOptions) -> Document | Refusal:
        header = _given(self.header)
        stated_id = header.pop("claim_id", None)
        claim_id = str(stated_id or self._made_up_id(file))
        if options.engagement:
            header.setdefault("engagement_id", options.engagement)
        try:
            options.limits.enforce("max_lines", len(self.lines) + self.surplus, path=file.name)
        except CheckError as error:
            return Refusal(claim_id, error)
        if self.faults:
            first, *others = self.faults
            message = "; ".join([first.message, *map(str, others)])
            whole = CheckError(first.code, message, path=f"{file.name}: {first.path}")
            return Refusal(claim_id, whole, tuple(self.faults))
        claim = {"claim_id": claim_id, **header, "lines": list(self.lines)}
        return Document(file.name, json.dumps(claim, default=str).encode(), bool(stated_id))

    def _made_up_id(self, file: InputFile) -> str:
        """Only a name: the service tells such claims apart by their rows.

        Ids appear in logs, so the claimant is there only as a hash.
        """
        parts = [PurePath(file.name).stem[:_LONGEST_STEM]]
        if days := [str(line["date"]) for line in self.lines if "date" in line]:
            parts.append(min(days)[:7])
        owners = [
            self.header.get(key) for key in ("claimant", "client", "engagement_id", "currency")
        ]
        if any(owners):
            parts.append(hashlib.sha256(json.dumps(owners, default=str).encode()).hexdigest()[:8])
        return "-".join(parts)


def validated_field(key: str, value: object) -> object:
    """The value as a line or a claim would hold it. Raises `ValueError` where it would not.

    An optional fact is tried first, so that it cannot fail its whole claim later.
    """
    try:
        return _adapter(key).validate_python(value)
    except ValidationError as error:
        raise ValueError(error.errors()[0]["msg"].removeprefix("Value error, ")) from None


@cache
def _adapter(key: str) -> TypeAdapter[object]:
    return TypeAdapter((Claim.model_fields | Line.model_fields)[key].rebuild_annotation())


def _given(fields: Mapping[str, object]) -> dict[str, object]:
    return {key: value for key, value in fields.items() if value is not None}
