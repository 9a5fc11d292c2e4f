"""The server as a child of `up` or `demo`, given their socket's number."""

import socket
import sys

from monitoring.logs import configure_logging
from policy.errors import ExpenseCheckError
from worker.connection import connected
from worker.settings import load_settings
from worker.web.server import run_server


def main(descriptor: int) -> None:
    settings = load_settings()
    configure_logging(settings.log_level)
    try:
        with socket.socket(fileno=descriptor) as listener, connected(settings) as store:
            run_server(settings, store, listener)
    except ExpenseCheckError as error:
        raise SystemExit(str(error)) from None


if __name__ == "__main__":
    main(int(sys.argv[1]))
