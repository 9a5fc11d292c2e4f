"""Running the application under uvicorn."""

from socket import socket

import structlog
import uvicorn

from adapters.ledger import Store
from monitoring import web
from monitoring.endpoint import serve_metrics
from tasks.archiving import refuse_wrong_archive
from worker.loops import Loop
from worker.settings import Settings
from worker.web.app import create_app

log = structlog.get_logger()


def build_server(settings: Settings, store: Store) -> uvicorn.Server:
    config = uvicorn.Config(
        create_app(settings, store),
        lifespan="off",
        ws="none",
        log_config=None,
        access_log=False,  # Addresses hold clients' names and file names.
        server_header=False,
        # A forged header gains nothing: the scheme marks the cookie; the address is only logged.
        forwarded_allow_ips="*",
        timeout_graceful_shutdown=round(settings.shutdown_seconds),
    )
    return uvicorn.Server(config)


def run_server(settings: Settings, store: Store, listener: socket) -> None:
    """The archive is kept close behind the ledger, so that no page waits long for it."""
    refuse_wrong_archive(store)
    Loop("archive", store.archiver.catch_up, interval_seconds=2).start()
    log.info("server.ready", metrics_port=_serve_metrics(settings))
    build_server(settings, store).run([listener])


def _serve_metrics(settings: Settings) -> int | None:
    """On a port of their own, since the API's may be open to the world."""
    host, port = settings.metrics_host, settings.web_metrics_port
    try:
        return serve_metrics(host, port, lambda: True, web.REGISTRY)
    except OSError as error:
        log.warning("metrics.unavailable", host=host, port=port, why=error.strerror)
        return None
