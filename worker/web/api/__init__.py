"""The JSON API."""

from fastapi import FastAPI

from worker.web.api import (
    claims,
    engagements,
    erasures,
    events,
    files,
    handovers,
    health,
    openapi,
    receipts,
    reviews,
)


def install(app: FastAPI) -> None:
    for module in (
        claims,
        reviews,
        files,
        receipts,
        engagements,
        handovers,
        erasures,
        events,
        health,
        openapi,
    ):
        app.include_router(module.router)
