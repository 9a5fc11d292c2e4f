"""Running the application under uvicorn."""

import uvicorn

from adapters.ledger import Store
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
