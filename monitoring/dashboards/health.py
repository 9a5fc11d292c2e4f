"""Are claims flowing, what do they cost, has the reader drifted, and which alarms fire?"""

from monitoring.dashboards import model
from monitoring.dashboards.panels import Panel, board, figure, graph
from monitoring.dashboards.queries import (
    in_range,
    per_minute,
    per_second,
    quantile,
    quantiles,
    shared,
)
from policy.extras import from_extra

with from_extra("evals"):
    from grafana_foundation_sdk.models.dashboard import Dashboard

_FIRING = 'count by (alertname) (ALERTS{alertstate="firing", alertname=~"Expensecheck.+"})'


def service_health() -> Dashboard:
    return board(
        "health",
        "expensecheck: service health",
        "Whether claims are flowing, what they cost, and whether the reader has drifted.",
        {
            "At a glance": [_flow_now(), model.spending(), [_alarms_now(), model.drift()]],
            "Flow": [_flow(), _backlog()],
            "Speed": [_speed()],
            "Results": [_results()],
            "Workers and Redis": [_machinery()],
            "Archive": [_archive()],
            "API and board": [_web()],
        },
    )


def _flow_now() -> list[Panel]:
    return [
        figure(
            "Workers",
            "Workers that Prometheus can scrape.",
            "count(expensecheck_worker_info) or vector(0)",
            colours={0: "red", 1: "green"},
        ),
        figure("Results a minute", "Results published just now.", per_minute("results_total")),
        figure(
            "Oldest queued claim",
            "How long the oldest claim that could run has been held up. It grows if work stops.",
            shared("oldest_queued_seconds"),
            "s",
        ),
        figure(
            "Waiting claims",
            "Claims that wait for budget, the provider, their terms or `expensecheck resume`.",
            shared('claims{state="waiting"}'),
            colours={0: "green", 1: "orange"},
        ),
        figure(
            "Failed claims",
            "Claims given up and not yet replayed or discarded. `expensecheck failed` lists them.",
            shared('claims{state="failed"}'),
            colours={0: "green", 1: "red"},
        ),
        figure(
            "Model calls",
            "Whether hosted calls are held by the budget, the provider or a pause.",
            shared("gate_closed"),
            colours={0: "green", 1: "red"},
            words={0: "allowed", 1: "held"},
        ),
    ]


def _alarms_now() -> Panel:
    return figure(
        "Alarms firing",
        "Each has a section in the runbook, docs/operator/runbook.md.",
        {"{{alertname}}": _FIRING},
        colours={1: "red"},
        absent="none",
    )


def _flow() -> list[Panel]:
    return [
        graph(
            "Runs a minute",
            "Runs by how they ended. A claim that waits or loses its worker runs again.",
            {"{{outcome}}": per_minute("runs_total", "outcome")},
        ),
        graph(
            "Failures a minute",
            "Claims given up, by error code.",
            {"{{code}}": f"{per_minute('failures_total', 'code')} > 0"},
            absent="none",
        ),
        graph("Alarms", "When each alarm fired.", {"{{alertname}}": _FIRING}, absent="none"),
    ]


def _backlog() -> list[Panel]:
    return [
        graph(
            "Claims not done",
            "Claims in the ledger, by state.",
            {"{{state}}": shared('claims{state!="done"}', "state")},
        ),
        graph(
            "Age of the oldest claim",
            "Unfinished claims are the queued, the running and the waiting ones.",
            {
                "queued": shared("oldest_queued_seconds"),
                "unfinished": shared("oldest_unfinished_seconds"),
            },
            "s",
        ),
        graph(
            "Consumer lag",
            "Entries that each stream's slowest consumer group has yet to acknowledge. "
            "On `results` and `failed`, the consumers are your own systems.",
            {"{{stream}}": shared("consumer_lag", "stream")},
        ),
    ]


def _speed() -> list[Panel]:
    return [
        graph(
            "End to end",
            "From submission, replay or answer to the result.",
            quantiles("claim_duration_seconds"),
            "s",
        ),
        graph(
            "Queue wait",
            "From submission, replay or answer to the start of a run.",
            quantiles("queue_wait_seconds"),
            "s",
        ),
        graph(
            "Stages, 95th percentile",
            "Where a run spends its time. `read` includes model calls and their retries.",
            {"{{stage}}": quantile(0.95, "stage_duration_seconds", "stage")},
            "s",
        ),
    ]


def _results() -> list[Panel]:
    return [
        graph(
            "Lines a minute",
            "Lines in published results, by verdict.",
            {"{{verdict}}": per_minute("lines_total", "verdict")},
        ),
        graph(
            "Findings a minute",
            "Findings for a person, by audit check.",
            {"{{check}}": per_minute("findings_total", "check")},
        ),
        figure(
            "Money at issue",
            "In the time range, each currency apart. An estimate, not an account: a revision "
            "counts again, and each worker's first results in a currency are missed.",
            {"{{currency}}": in_range("amount_at_issue_total", "currency")},
            "locale",
        )
        .decimals(0)
        .height(8),
    ]


def _machinery() -> list[Panel]:
    return [
        graph(
            "Workers in trouble",
            "Workers that cannot reach Redis, or admit no claims because it is nearly full; "
            "and claims taken back from workers that fell silent.",
            {
                "cut off from Redis": "sum(1 - expensecheck_redis_up)",
                "intake paused": "sum(expensecheck_intake_paused)",
                "lapsed leases a minute": per_minute("lapsed_leases_total"),
            },
        ),
        graph(
            "Redis memory",
            "There is no limit line unless `maxmemory` is set.",
            {
                "used": shared("redis_memory_used_bytes"),
                "limit": shared("redis_memory_limit_bytes"),
            },
            "bytes",
        ),
        graph(
            "Worker memory",
            "Resident memory. Measured on Linux only.",
            {"{{instance}}": "expensecheck_process_resident_memory_bytes"},
            "bytes",
        ),
        graph(
            "Worker CPU",
            "A worker near one whole core is saturated: add another. Measured on Linux only.",
            {"{{instance}}": per_second("process_cpu_seconds_total", "instance")},
            "percentunit",
        ),
    ]


def _archive() -> list[Panel]:
    return [
        graph(
            "Archive lag",
            "Age of the oldest change that the lasting archive lacks. Not measured without one.",
            {"oldest change": shared("archive_lag_seconds")},
            "s",
        ),
        graph(
            "Changes to archive",
            "Redis forgets none of their claims until the archive has them.",
            {"changes": shared("archive_lag_changes")},
        ),
    ]


def _web() -> list[Panel]:
    return [
        graph(
            "Requests a minute",
            "`refused` is the caller's fault, `unavailable` a 503, and `error` our own fault.",
            {"{{outcome}}": per_minute("web_requests_total", "outcome")},
        ),
        graph(
            "Reply time, 95th percentile",
            "By route. An upload's time includes its arrival and its wait for a turn.",
            {"{{route}}": quantile(0.95, "web_request_duration_seconds", "route")},
            "s",
        ),
        graph(
            "Uploads waiting",
            "Each server reads only MAX_UPLOADS files at once.",
            {"waiting": "sum(expensecheck_web_uploads_waiting)"},
        ),
        graph(
            "Server memory",
            "Resident memory. Measured on Linux only.",
            {"{{instance}}": "expensecheck_web_process_resident_memory_bytes"},
            "bytes",
        ),
    ]
