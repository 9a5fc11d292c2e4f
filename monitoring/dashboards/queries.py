"""Pieces of PromQL. Where there is nothing to measure they give no series, never zero or NaN."""

from monitoring.metrics import PREFIX

_STEP = "$__rate_interval"


def _by(label: str) -> str:
    return f" by ({label}) " if label else ""


def shared(gauge: str, by: str = "") -> str:
    """One worker reports it. `max` holds even if a window spans the handover to another."""
    return f"max{_by(by)}({PREFIX}_{gauge})"


def per_second(counter: str, by: str = "") -> str:
    return f"sum{_by(by)}(rate({PREFIX}_{counter}[{_STEP}]))"


def per_minute(counter: str, by: str = "") -> str:
    return f"60 * {per_second(counter, by)}"


def in_range(counter: str, by: str = "") -> str:
    """The increase over the time range on show."""
    return f"sum{_by(by)}(increase({PREFIX}_{counter}[$__range]))"


def ratio(part: str, whole: str) -> str:
    return f"({part}) / ({whole} > 0)"


def quantile(share: float, histogram: str, by: str = "") -> str:
    buckets = per_second(f"{histogram}_bucket", f"le, {by}" if by else "le")
    return f"histogram_quantile({share}, {buckets}) >= 0"


def quantiles(histogram: str) -> dict[str, str]:
    named = {"median": 0.5, "95th percentile": 0.95, "99th percentile": 0.99}
    return {name: quantile(share, histogram) for name, share in named.items()}


def if_priced(cost: str, unpriced_calls: str) -> str:
    """Calls without a price add nothing to a cost, which must not then read as free."""
    return f"{cost} unless ({cost} == 0 and {unpriced_calls} > 0)"


def band(part: str, name: str = "") -> str:
    series = f"{PREFIX}:band:{part}"
    return f'max({series}{{band="{name}"}})' if name else f"max by (band) ({series})"


COST = if_priced(per_second("model_cost_usd_total"), per_second("model_unpriced_calls_total"))
COST_IN_RANGE = if_priced(in_range("model_cost_usd_total"), in_range("model_unpriced_calls_total"))
COST_TODAY = if_priced(shared("budget_cost_used_usd"), f"sum({PREFIX}_model_unpriced_calls_total)")
