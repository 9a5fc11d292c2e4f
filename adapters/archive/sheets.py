"""Finding the claims that were made from sheets with no claim ids, by claimant and date."""

import datetime as dt
import json
from collections.abc import Iterable, Mapping

from sqlalchemy import Connection, delete, insert, select

from adapters.archive.tables import claims, name_key, sheets
from adapters.formats.drafts import MADE_UP_ID
from policy.claims.claim import Claim
from policy.claims.state import State

_YEAR = 366


def index(connection: Connection, payloads: Mapping[str, bytes | None]) -> None:
    """File each claim by its latest payload. None takes the claim out."""
    if made_up := [claim_id for claim_id in payloads if MADE_UP_ID.fullmatch(claim_id)]:
        connection.execute(delete(sheets).where(sheets.c.claim_id.in_(made_up)))
    if rows := [{"claim_id": x, **span} for x in made_up if (span := _span(payloads[x]))]:
        connection.execute(insert(sheets), rows)


def ids_near(connection: Connection, sent: Iterable[Claim], sender: str | None) -> list[str]:
    """Those that may hold the same rows. A mended date can be out by a year."""
    found: set[str] = set()
    for claim in sent:
        days = [line.date.toordinal() for line in claim.lines]
        claimant = name_key(claim.claimant)
        # Either sheet may lack the claimant's column.
        for key, margin in ((claimant, _YEAR), ("" if claimant else None, 0)):
            query = select(sheets.c.claim_id).where(
                sheets.c.last_day >= min(days) - margin, sheets.c.first_day <= max(days) + margin
            )
            if key is not None:
                query = query.where(sheets.c.claimant_key == key)
            query = query.join(claims, claims.c.claim_id == sheets.c.claim_id)
            query = query.where(claims.c.state != State.WITHDRAWN)
            if sender is not None:
                query = query.where(claims.c.sender == sender)
            found.update(connection.scalars(query))
    return sorted(found)


def _span(payload: bytes | None) -> dict[str, object] | None:
    """None unless it was converted from rows: a sender's own id may look like a made-up one."""
    try:
        claim = json.loads(payload or b"")
        days = [dt.date.fromisoformat(x["date"]).toordinal() for x in claim["lines"] if x["source"]]
        claimant = name_key(claim.get("claimant"))
        return {"claimant_key": claimant, "first_day": min(days), "last_day": max(days)}
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
        return None
