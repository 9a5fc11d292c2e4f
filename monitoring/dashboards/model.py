"""What the reader costs, and whether it still behaves as it did when its bands were measured."""

from monitoring.dashboards.panels import NOT_MEASURED, Panel, banded, board, figure, graph
from monitoring.dashboards.queries import (
    COST,
    COST_IN_RANGE,
    COST_TODAY,
    band,
    in_range,
    per_minute,
    per_second,
    quantiles,
    ratio,
    shared,
)
from policy.extras import from_extra

with from_extra("evals"):
    from grafana_foundation_sdk.models.dashboard import Dashboard


def model_cost_and_drift() -> Dashboard:
    return board(
        "model",
        "expensecheck: model cost and drift",
        "What the reader costs, and how it behaves against the bands measured for it.",
        {
            "At a glance": [spending(), [_readers(), drift()]],
            "Drift": [_behaviour_bands(), _expense_bands(), _readings()],
            "Cost": [_cost(), _budget()],
            "Provider": [_provider()],
        },
    )


def spending() -> list[Panel]:
    nearly_spent = {0: "green", 0.8: "orange", 1: "red"}
    return [
        figure(
            "Cost today",
            "Hosted calls this UTC day, with those in flight at their worst case. An estimate.",
            COST_TODAY,
            "currencyUSD",
        ),
        figure(
            "Cost a claim",
            "Estimated cost over results published, in the time range.",
            ratio(COST_IN_RANGE, in_range("results_total")),
            "currencyUSD",
        ),
        figure(
            "Unpriced calls",
            "Calls in the time range whose cost is unknown. The cost figures leave them out.",
            in_range("model_unpriced_calls_total"),
            colours={0: "green", 1: "orange"},
        ).decimals(0),
        figure(
            "Budget used today",
            "The share of each daily limit. A limit that is not set is not shown.",
            {
                "calls": _share_used("budget_calls_used", "budget_calls_limit"),
                "cost": _share_used("budget_cost_used_usd", "budget_cost_limit_usd"),
            },
            "percentunit",
            colours=nearly_spent,
        ),
    ]


def _share_used(used: str, limit: str) -> str:
    """A limit of zero allows nothing, so it is wholly used."""
    return f"{ratio(shared(used), shared(limit))} or ({shared(limit)} == 0) + 1"


def drift() -> Panel:
    observed, low, high = band("observed"), band("low"), band("high")
    outside = f"({observed} < bool {low}) + ({observed} > bool {high})"
    judged = f"({outside}) and ({band('measured')} == 1) and ({observed} >= 0)"
    return figure(
        "Drift",
        "Each measure against its band. Not measured: no band holds for the running reader, or "
        "too few claims were checked lately. `expensecheck bands` makes bands.",
        {"{{band}}": f"({judged}) or (0 * {band('measured')} - 1)"},
        colours={0: "green", 1: "red"},
        words={-1: NOT_MEASURED, 0: "in band", 1: "outside"},
    )


def _readers() -> Panel:
    return figure(
        "Workers by reader",
        "Bands hold for one reader, model and prompt. More than one entry means a mixed fleet.",
        {
            "{{reader}} {{model}} {{prompt_version}}": (
                "count by (reader, model, prompt_version) (expensecheck_worker_info)"
            )
        },
        absent="none",
    )


def _behaviour_bands() -> list[Panel]:
    return [
        banded("Query rate", "Results that recommend a query.", "query_rate", "percentunit"),
        banded(
            "Override rate",
            "Lines read otherwise than their columns.",
            "override_rate",
            "percentunit",
        ),
        banded("Failure rate", "Finished claims that failed.", "failure_rate", "percentunit"),
    ]


def _expense_bands() -> list[Panel]:
    return [
        banded("Time to check a claim", "The mean, without the queue.", "latency", "s"),
        banded("Tokens a claim", "Input and output together.", "tokens", "short"),
        banded("Mean cost a claim", "Estimated from token prices.", "cost", "currencyUSD"),
    ]


def _readings() -> list[Panel]:
    lines = per_second("lines_total")
    return [
        graph(
            "What became of the readings",
            "Shares of the lines published. A fallback was checked by its columns for want of a "
            "usable reading.",
            {
                kind: ratio(per_second(f"{kind}_total"), lines)
                for kind in ("overrides", "questions", "fallbacks")
            },
            "percentunit",
        )
    ]


def _cost() -> list[Panel]:
    return [
        graph(
            "Cost an hour",
            "The rate of spending on calls that had a price. An estimate, not the provider's bill.",
            {"cost": f"3600 * ({COST})"},
            "currencyUSD",
        ),
        graph(
            "Tokens a minute",
            "Input includes the cached tokens.",
            {"{{kind}}": per_minute("model_tokens_total", "kind")},
        ),
        graph(
            "Input served from the provider's cache",
            "Cached tokens are cheaper, so a fall raises the cost a claim.",
            {
                "cached": ratio(
                    per_second('model_tokens_total{kind="cached"}'),
                    per_second('model_tokens_total{kind="input"}'),
                )
            },
            "percentunit",
        ),
    ]


def _budget() -> list[Panel]:
    return [
        graph(
            "Calls today",
            "Hosted calls this UTC day, for all workers together.",
            {part: shared(f"budget_calls_{part}") for part in ("used", "left", "limit")},
        ),
        graph(
            "Dollars today",
            "There is no limit line unless `MAX_COST_PER_DAY` is set.",
            {"used": COST_TODAY}
            | {part: shared(f"budget_cost_{part}_usd") for part in ("left", "limit")},
            "currencyUSD",
        ),
        graph(
            "Why calls are held",
            "1 while claims that need the model wait for this reason.",
            {"{{reason}}": shared("gate_closed", "reason")},
        ).max(1),
    ]


def _provider() -> list[Panel]:
    return [
        graph(
            "Calls a minute",
            "Attempts at the hosted model, by how they ended.",
            {"{{outcome}}": f"{per_minute('model_calls_total', 'outcome')} > 0"},
            absent="none",
        ),
        graph(
            "Retries a minute",
            "Attempts repeated at once, by the fault that they met.",
            {"{{outcome}}": f"{per_minute('model_retries_total', 'outcome')} > 0"},
            absent="none",
        ),
        graph("Call time", "One attempt.", quantiles("model_call_duration_seconds"), "s"),
    ]
