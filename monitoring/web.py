"""What one server of the API and the board counts. A route is its pattern, never an address."""

from prometheus_client import CollectorRegistry, Counter, Gauge, Histogram, ProcessCollector

from monitoring.metrics import PREFIX

REGISTRY = CollectorRegistry()
_PREFIX = f"{PREFIX}_web"
_SECONDS = (0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 10, 30, 120)

ProcessCollector(namespace=_PREFIX, registry=REGISTRY)

_REQUESTS = Counter(
    f"{_PREFIX}_requests", "Requests, by how they ended.", ["outcome"], registry=REGISTRY
)
# Every series starts at zero, or `rate()` would miss its first event.
_OK, _REFUSED, _UNAVAILABLE, _ERROR = map(
    _REQUESTS.labels, ("ok", "refused", "unavailable", "error")
)
_REQUEST_SECONDS = Histogram(
    f"{_PREFIX}_request_duration_seconds",
    "From a request's first byte to its reply's last.",
    ["route"],
    registry=REGISTRY,
    buckets=_SECONDS,
)
UPLOADS_WAITING = Gauge(
    f"{_PREFIX}_uploads_waiting", "Uploads that wait for their turn.", registry=REGISTRY
)


def count_request(route: str, status: int, seconds: float) -> None:
    if status >= 500:
        (_UNAVAILABLE if status == 503 else _ERROR).inc()
    else:
        (_REFUSED if status >= 400 else _OK).inc()
    _REQUEST_SECONDS.labels(route).observe(seconds)
