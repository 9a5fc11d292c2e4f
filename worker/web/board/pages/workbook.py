"""The reviewer's workbook, as a download."""

import datetime as dt
from collections.abc import Iterator
from contextlib import ExitStack
from tempfile import TemporaryFile
from typing import BinaryIO

from fastapi import APIRouter, Response
from fastapi.responses import StreamingResponse

from tasks.export import export_workbook
from worker.web.context import WithContext
from worker.web.sessions import Reviewer

router = APIRouter()

_XLSX = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"
_CHUNK_BYTES = 1 << 16


@router.get("/workbook.xlsx")
def workbook(
    context: WithContext, _: Reviewer, client: str = "", needs_review: bool = False
) -> Response:
    with ExitStack() as on_error:
        # A file without a name leaves no personal data behind, however the download ends.
        file = on_error.enter_context(TemporaryFile())
        export_workbook(context.store, file, client=client or None, needs_review=needs_review)
        on_error.pop_all()
    name = f"expensecheck-{dt.datetime.now(dt.UTC):%Y-%m-%d}.xlsx"
    headers = {
        "Content-Disposition": f'attachment; filename="{name}"',
        "Content-Length": str(file.tell()),
        "Cache-Control": "no-store",
    }
    return StreamingResponse(_chunks(file), media_type=_XLSX, headers=headers)


def _chunks(file: BinaryIO) -> Iterator[bytes]:
    with file:
        file.seek(0)
        while chunk := file.read(_CHUNK_BYTES):
            yield chunk
