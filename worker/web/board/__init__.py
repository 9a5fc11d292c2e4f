"""The review board: pages rendered on the server, which work without JavaScript."""

from pathlib import Path

from fastapi import FastAPI
from fastapi.staticfiles import StaticFiles

from worker.web.board.claim import marks, page, receipt
from worker.web.board.pages import (
    attention,
    engagement,
    handover,
    items,
    preview,
    queue,
    search,
    sign_in,
    upload,
    webhooks,
    workbook,
)
from worker.web.board.pages.sign_in import expired_form_page
from worker.web.board.rendering import error_page
from worker.web.board.terms import confirm, documents, draft, edit, registered

__all__ = ["error_page", "expired_form_page", "install"]


def install(app: FastAPI) -> None:
    terms = (registered, draft, edit, confirm, documents)
    for module in (
        queue,
        items,
        engagement,
        search,
        page,
        marks,
        receipt,
        attention,
        upload,
        preview,
        workbook,
        handover,
        sign_in,
        webhooks,
        *terms,
    ):
        app.include_router(module.router, include_in_schema=False)
    app.mount("/static", StaticFiles(directory=Path(__file__).with_name("static")))
