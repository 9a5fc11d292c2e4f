"""Uploads take turns in memory. Each arrives on disk first, so a slow sender delays nobody."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from tempfile import SpooledTemporaryFile
from typing import Annotated

from fastapi import Depends, Request, UploadFile

from monitoring.web import UPLOADS_WAITING
from worker.settings import PREFIX
from worker.web.refusals import HttpCode, RefusedError

PATIENCE_SECONDS = 30.0
_IN_MEMORY_BYTES = 65_536
# A receipt is small and is not parsed, so these have turns of their own, and more of them.
_RECEIPTS_A_FILE = 4


class Turns:
    def __init__(self, max_uploads: int) -> None:
        self.files = asyncio.Semaphore(max_uploads)
        self.receipts = asyncio.Semaphore(_RECEIPTS_A_FILE * max_uploads)


@asynccontextmanager
async def _turn(free: asyncio.Semaphore) -> AsyncIterator[None]:
    try:
        with UPLOADS_WAITING.track_inprogress():
            async with asyncio.timeout(PATIENCE_SECONDS):
                await free.acquire()
    except TimeoutError:
        message = f"other uploads are being read (see {PREFIX}MAX_UPLOADS): try again shortly"
        raise RefusedError(HttpCode.STORE_UNAVAILABLE, message) from None
    try:
        yield
    finally:
        free.release()


@asynccontextmanager
async def _body_in_turn(request: Request, free: asyncio.Semaphore) -> AsyncIterator[bytes]:
    with SpooledTemporaryFile(_IN_MEMORY_BYTES) as spool:
        arrived = UploadFile(spool)  # type: ignore[arg-type]  # It keeps disk waits off the loop.
        async for chunk in request.stream():
            await arrived.write(chunk)
        await arrived.seek(0)
        async with _turn(free):
            yield await arrived.read()


async def _file_body(request: Request) -> AsyncIterator[bytes]:
    async with _body_in_turn(request, request.app.state.turns.files) as body:
        yield body


async def _receipt_body(request: Request) -> AsyncIterator[bytes]:
    async with _body_in_turn(request, request.app.state.turns.receipts) as body:
        yield body


async def _form_turn(request: Request) -> AsyncIterator[None]:
    async with _turn(request.app.state.turns.files):
        yield


# A turn ends with its route's function, not when a slow client has read the reply.
FileBody = Annotated[bytes, Depends(_file_body, scope="function")]
ReceiptBody = Annotated[bytes, Depends(_receipt_body, scope="function")]
FormTurn = Annotated[None, Depends(_form_turn, scope="function")]
"""For a form with files, which FastAPI has put on disk by then."""
