"""The server as a child of `up` or `demo`, given their socket's number and their process id."""

import os
import signal
import socket
import sys
import threading
import time

from monitoring.logs import configure_logging
from policy.errors import ExpenseCheckError
from worker.connection import connected
from worker.settings import load_settings
from worker.web.server import run_server


def main(descriptor: int, parent: int) -> None:
    settings = load_settings()
    configure_logging(settings.log_level)
    threading.Thread(target=_end_with, args=(parent,), daemon=True).start()
    try:
        with socket.socket(fileno=descriptor) as listener, connected(settings) as store:
            run_server(settings, store, listener)
    except ExpenseCheckError as error:
        raise SystemExit(str(error)) from None


def _end_with(parent: int) -> None:
    """An orphan would hold the port against the next `up`."""
    while os.getppid() == parent:
        time.sleep(0.5)
    os.kill(os.getpid(), signal.SIGTERM)


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
