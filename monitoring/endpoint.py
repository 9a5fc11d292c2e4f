"""A process's own HTTP port: `/metrics` for Prometheus and `/healthz` for whatever restarts it."""

import threading
from collections.abc import Callable, Iterable
from wsgiref.simple_server import WSGIRequestHandler, make_server
from wsgiref.types import StartResponse, WSGIEnvironment

from prometheus_client import CollectorRegistry, make_wsgi_app
from prometheus_client.exposition import ThreadingWSGIServer

from monitoring.metrics import REGISTRY


class _Unlogged(WSGIRequestHandler):
    def log_message(self, *_: object) -> None:
        """Standard error is for JSON."""


def serve_metrics(
    host: str, port: int, is_healthy: Callable[[], bool], registry: CollectorRegistry = REGISTRY
) -> int:
    """Serve in the background. Returns the port, which is a free one if 0 was asked for."""
    metrics = make_wsgi_app(registry)

    def route(environ: WSGIEnvironment, start: StartResponse) -> Iterable[bytes]:
        if environ["PATH_INFO"] != "/healthz":
            return list(metrics(environ, start))
        status = "200 OK" if is_healthy() else "503 Service Unavailable"
        start(status, [("Content-Type", "text/plain")])
        return [status.encode()]

    server = make_server(host, port, route, ThreadingWSGIServer, _Unlogged)
    threading.Thread(target=server.serve_forever, name="metrics", daemon=True).start()
    return server.server_port
