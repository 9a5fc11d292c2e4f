"""Events in order. A cursor is an id of the ledger's journal, so it is the same everywhere."""

import datetime as dt
import json
import re
from enum import StrEnum

from pydantic import BaseModel, Field, JsonValue

from adapters.archive.records import BEGINNING
from adapters.ledger import Store
from policy.errors import UsageError

_CURSOR = re.compile(r"[0-9]{15}-[0-9]{8}")


class EventType(StrEnum):
    """The kinds of entry in a claim's log that are published."""

    REVISION = "revision"
    FAILURE = "failure"
    MARK = "mark"
    WITHDRAWAL = "withdrawal"


class ClaimEvent(BaseModel):
    id: str = Field(description="Later events sort after it. It is also a cursor.")
    type: EventType
    timestamp: dt.datetime
    claim_id: str
    data: JsonValue = Field(description="The result, the failure, the mark or the withdrawal.")


class EventPage(BaseModel):
    events: list[ClaimEvent]
    next_cursor: str = Field(description="Send it as `after`, now or at any later time.")


def checked_cursor(text: str) -> str:
    if not _CURSOR.fullmatch(text):
        raise UsageError("after: this is not a cursor; give an event's id or a next_cursor")
    return text


def events_after(store: Store, cursor: str | None = None, most: int = 100) -> EventPage:
    after = checked_cursor(cursor or BEGINNING)
    events = [
        ClaimEvent(
            id=entry.change,
            type=EventType(entry.kind),
            timestamp=entry.at,
            claim_id=claim_id,
            data=json.loads(body or entry.data),
        )
        for claim_id, entry, body in store.listings.settled_after(after, list(EventType), most)
    ]
    return EventPage(events=events, next_cursor=events[-1].id if events else after)
