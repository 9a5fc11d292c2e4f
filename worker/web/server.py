"""Running the application under uvicorn."""

from socket import socket

import uvicorn

from adapters.ledger import Store
from tasks.archiving import refuse_wrong_archive
from worker.loops import Loop
from worker.settings import Settings
from worker.web.app import create_app


def build_server(settings: Settings, store: Store) -> uvicorn.Server:
    config = uvicorn.Config(
        create_app(settings, store),
        lifespan="off",
        ws="none",
        log_config=None,
        access_log=False,  # Addresses hold clients' names and file names.
        server_header=False,
        # Only the scheme is used, to mark the cookie Secure, so a forged header gains nothing.
        forwarded_allow_ips="*",
        timeout_graceful_shutdown=round(settings.shutdown_seconds),
    )
    return uvicorn.Server(config)


def run_server(settings: Settings, store: Store, listener: socket) -> None:
    """The archive is kept close behind the ledger, so that no page waits long for it."""
    refuse_wrong_archive(store)
    Loop("archive", store.archiver.catch_up, interval_seconds=2).start()
    build_server(settings, store).run([listener])
