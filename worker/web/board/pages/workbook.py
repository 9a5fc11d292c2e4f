"""The reviewer's workbook, as a download."""

import datetime as dt
from collections.abc import Iterator
from contextlib import ExitStack
from dataclasses import replace
from tempfile import TemporaryFile
from typing import BinaryIO

from fastapi import APIRouter, Request, Response
from fastapi.responses import StreamingResponse

from adapters.ledger import ClaimFilter, Store
from policy.text import listed
from tasks.export import export_workbook
from worker.web.board import labels
from worker.web.board.queue_view import View, WithView
from worker.web.context import WithContext
from worker.web.sessions import Reviewer

router = APIRouter()

_XLSX = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"
_CHUNK_BYTES = 1 << 16


@router.get("/workbook.xlsx")
def workbook(
    request: Request, context: WithContext, _: Reviewer, view: WithView, needs_review: bool = False
) -> Response:
    wanted = view.wanted
    # An address that names no tab is of all claims.
    if not any(map(request.query_params.get, ("state", "review"))):
        wanted = replace(wanted, review=None, needs_review=needs_review or None)
    remarks = list(_scope(context.store, view, wanted))
    with ExitStack() as on_error:
        # A file without a name leaves no personal data behind, however the download ends.
        file = on_error.enter_context(TemporaryFile())
        export_workbook(context.store, file, wanted, remarks)
        on_error.pop_all()
    name = f"expensecheck-{dt.datetime.now(dt.UTC):%Y-%m-%d}.xlsx"
    headers = {
        "Content-Disposition": f'attachment; filename="{name}"',
        "Content-Length": str(file.tell()),
        "Cache-Control": "no-store",
    }
    return StreamingResponse(_chunks(file), media_type=_XLSX, headers=headers)


def _scope(store: Store, view: View, wanted: ClaimFilter) -> Iterator[str]:
    """What the workbook covers, and the figure that the queue showed for it."""
    review = wanted.review and f"{wanted.review} claims"
    closed = wanted.closed_since and f"closed on {wanted.closed_since}"
    if narrowed := [each for each in (review, closed, *view.narrowed_to) if each]:
        yield f"Narrowed to: {'; '.join(narrowed)}. Each claim is here with all its lines."
    if wanted.is_of_the_queue and (totals := store.listings.totals(wanted).get(view.verdict)):
        amounts = listed(labels.money(totals[code].at_issue, code) for code in sorted(totals))
        under = f" under {labels.verdict(view.verdict)}" if view.verdict else ""
        yield f"At issue{under} and not yet settled: {amounts}."


def _chunks(file: BinaryIO) -> Iterator[bytes]:
    with file:
        file.seek(0)
        while chunk := file.read(_CHUNK_BYTES):
            yield chunk
