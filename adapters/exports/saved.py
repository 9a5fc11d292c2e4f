"""Results read back from what `check --json` or `results --json` printed."""

import codecs
import hashlib
import json
import sys
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import nullcontext
from dataclasses import dataclass
from pathlib import Path

from policy.errors import CheckError, ErrorCode, ExpenseCheckError
from policy.fields import validated
from policy.money import currency
from policy.results.result import Failure, Result

_HINT = "expected what `check --json` or `results --json` prints"


@dataclass(slots=True)
class _Latest:
    revision: int
    digest: bytes
    place: str
    offset: int
    rival: str | None = None
    """The place of another result with the same revision."""


def latest_outcomes(paths: Sequence[Path]) -> Iterator[Result | Failure]:
    """Each claim once, whatever the order of the rows: its highest revision, else its failure."""
    latest: dict[str, _Latest] = {}
    failures: dict[str, Failure] = {}
    # A pipe can be read only once, and a year of results need not fit in memory.
    with tempfile.TemporaryFile() as spool:
        for place, row in _rows(paths):
            outcome = _outcome(row, place)
            if isinstance(outcome, Failure):
                failures[outcome.claim_id] = outcome
                continue
            known = latest.get(outcome.claim_id)
            if known is None or known.revision < outcome.revision:
                newer = _Latest(outcome.revision, _digest(outcome), place, spool.tell())
                latest[outcome.claim_id] = newer
                spool.write(outcome.model_dump_json().encode() + b"\n")
            elif known.revision == outcome.revision and known.digest != _digest(outcome):
                known.rival = place
        for claim_id, known in latest.items():
            if known.rival:
                raise ExpenseCheckError(
                    f"{known.rival}: revision {known.revision} of {claim_id} differs from that "
                    f"at {known.place}; keep one of them."
                )
            spool.seek(known.offset)
            yield Result.model_validate_json(spool.readline())
    yield from (failure for claim_id, failure in failures.items() if claim_id not in latest)


def _rows(paths: Sequence[Path]) -> Iterator[tuple[str, bytes]]:
    for path in paths:
        is_piped = str(path) == "-"
        try:
            with nullcontext(sys.stdin.buffer) if is_piped else path.open("rb") as stream:
                for number, row in enumerate(stream, 1):
                    if row.removeprefix(codecs.BOM_UTF8).strip():
                        yield f"{'standard input' if is_piped else path}, row {number}", row
        except OSError as error:
            cause = (error.strerror or str(error)).lower()
            raise ExpenseCheckError(f"Cannot read {path}: {cause}.") from error


def _outcome(row: bytes, place: str) -> Result | Failure:
    try:
        data = json.loads(row.decode("utf-8-sig"))
    except (ValueError, RecursionError):
        raise ExpenseCheckError(f"{place}: not a line of JSON in UTF-8; {_HINT}.") from None
    if not isinstance(data, dict) or data.keys().isdisjoint({"error", "recommendation"}):
        raise ExpenseCheckError(f"{place}: not a result; {_HINT}.")
    try:
        if "error" in data:
            return validated(Failure, data, ErrorCode.MALFORMED)
        result = validated(Result, data, ErrorCode.MALFORMED)
        _require_consistent(result)
    except (CheckError, ValueError) as error:
        raise ExpenseCheckError(f"{place}: {error}.") from None
    return result


def _require_consistent(result: Result) -> None:
    """What the schema cannot say, and an edited file may get wrong."""
    result.model_dump_json()  # Half a surrogate pair cannot be hashed.
    currency(result.currency)
    for line in result.lines:
        if line.conversion:
            currency(line.conversion.currency)
    if len({line.line for line in result.lines}) < len(result.lines):
        raise ValueError("a line number is used more than once")


def _digest(result: Result) -> bytes:
    """Two runs that agree may still differ in what they cost."""
    return hashlib.sha256(result.model_dump_json(exclude={"provenance"}).encode()).digest()
