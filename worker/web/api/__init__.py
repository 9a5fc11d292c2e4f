"""The JSON API."""

from fastapi import FastAPI

from worker.web.api import health


def install(app: FastAPI) -> None:
    app.include_router(health.router)
