"""What a plan is made of."""

from collections.abc import Sequence
from dataclasses import dataclass

from adapters.ledger.inbox import Admission
from policy.claims.claim import Line
from policy.claims.rows import RowMatch


@dataclass(frozen=True, slots=True)
class Step:
    """What a file would do to one claim."""

    claim_id: str | None
    """None if the payload has no id that can be read."""
    source: str
    expected: Admission
    payload: bytes | None = None
    """What to store, if anything. The ledger then has the last word on the outcome."""
    notes: Sequence[str] = ()
    new: Sequence[Line] = ()
    """This and the next two sort the rows of a sheet with no claim ids."""
    repeated: Sequence[RowMatch] = ()
    changed: Sequence[RowMatch] = ()
    kept_receipts: Sequence[tuple[str, str]] = ()
    """Those held from before: each with the id of its claim as the file gave it, and its name."""
