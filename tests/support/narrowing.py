"""A small queue, and what each of the board's filters leaves of it."""

from policy.review.marks import Mark
from tasks.review.marks import mark
from tests.support.claims import claim, line, terms
from tests.support.ledger import drain, submit

NARROWED = [
    ({"review": "open"}, ["LATE", "OVER"]),
    ({"review": "waiting"}, ["ASKED"]),
    ({"review": "closed"}, ["CLEAR"]),
    ({"client": "OTHER CO."}, ["LATE"]),
    ({"engagement": "eng-2"}, ["LATE"]),
    ({"claimant": "bo ray"}, ["ASKED", "CLEAR"]),
    ({"concern": "OVER-CAP"}, ["ASKED", "OVER"]),
    ({"spent_from": "2026-02-11"}, ["ASKED", "LATE"]),
    ({"spent_to": "2026-02-11"}, ["ASKED", "CLEAR", "OVER"]),
    ({"review": "open", "concern": "OVER-CAP", "engagement": "ENG-77"}, ["OVER"]),
    ({"review": "open", "claimant": "Bo Ray"}, []),
]


def fill_queue(store):
    other = {"client": "Other Co", "engagement_id": "ENG-2"}
    ended = terms(end="2026-02-15", **other)
    submit(
        store,
        claim("OVER", line(amount="300.00")),
        claim("ASKED", line(amount="400.00", date="2026-02-11"), claimant="Bo Ray"),
        claim("CLEAR", claimant="Bo Ray"),
        claim("LATE", line(date="2026-02-20"), engagement=ended, **other),
    )
    drain(store)
    mark(store, "ASKED", Mark.ASKED, by="Ann", line=1)
