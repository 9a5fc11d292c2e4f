"""From one claim to the next, in the list where the reviewer found it.

An answer or a mark moves a claim, and going on from its new place would skip others. So its place
is kept as it was found: the address of the list, with a cursor just after the claim.
"""

import json
from urllib.parse import parse_qsl, urlsplit

from fastapi import Request, Response

from adapters.ledger import ClaimRecord
from worker.web.board.queue_view import View
from worker.web.board.rendering import claim_url, local_url, redirect
from worker.web.context import context_of

_PLACES_IN_SESSION = "places"
_MOST_CHARACTERS = 1500  # A browser drops a long cookie whole.


def arrive(request: Request, claim_id: str) -> None:
    """A row of the queue says in its link where it stood."""
    if place := request.query_params.get("queue"):
        _remember(request, claim_id, local_url(place))


def keep_place(request: Request, record: ClaimRecord) -> None:
    """Call it before changing a claim, which may not have been reached from the queue."""
    _remember(request, record.claim_id, _place(request, record.claim_id))


def go_on(request: Request, record: ClaimRecord) -> Response:
    context = context_of(request)
    query = dict(parse_qsl(urlsplit(_place(request, record.claim_id)).query))
    view = View.of(query)
    page = context.store.listings.page(view.wanted, query.get("cursor"), 2, context.worth)
    for claim_id in (each.claim_id for each in page.records if each.claim_id != record.claim_id):
        _remember(request, claim_id, view.url(page.cursors[claim_id]))
        return redirect(request, claim_url(claim_id))
    return redirect(request, view.url(), "That was the last claim in the queue.")


def _place(request: Request, claim_id: str) -> str:
    if kept := dict(request.session.get(_PLACES_IN_SESSION, ())).get(claim_id):
        return str(kept)
    context = context_of(request)
    return View().url(context.store.listings.cursor_at(claim_id, context.worth))


def _remember(request: Request, claim_id: str, place: str) -> None:
    """Those of a few claims, for the Back button and for other tabs."""
    others = (each for each in request.session.get(_PLACES_IN_SESSION, ()) if each[0] != claim_id)
    places = [[claim_id, place], *others]
    while len(json.dumps(places)) > _MOST_CHARACTERS:
        places.pop()
    request.session[_PLACES_IN_SESSION] = places
