"""The JSON API."""

from fastapi import FastAPI

from worker.web.api import claims, engagements, erasures, events, files, health, openapi, receipts


def install(app: FastAPI) -> None:
    for module in (claims, files, receipts, engagements, erasures, events, health, openapi):
        app.include_router(module.router)
