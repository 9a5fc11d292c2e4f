"""Alarms that need no evidence: they hold for any reader and any traffic."""

from monitoring.alarms.rules import Alarm, rule_file

BACKLOG_MINUTES = 15
UNFINISHED_HOURS = 24
ARCHIVE_LAG_MINUTES = 5
WEB_FAILURE_SHARE = 0.05
BUDGET_SHARE = 0.8
REDIS_MEMORY_SHARE = 0.75
"""Below the share at which intake pauses, so that there is time to act."""


def _shared(gauge: str) -> str:
    """The look-back bridges a handover between reporters, which would restart a hold period."""
    return f"max(max_over_time(expensecheck_{gauge}[1m]))"


def _share_used(gauge: str) -> str:
    return f"{_shared(gauge.format('used'))} / ({_shared(gauge.format('limit'))} > 0)"


def _gate_closed(reason: str) -> str:
    return _shared(f'gate_closed{{reason="{reason}"}}') + " == 1"


def _web_requests(selector: str = "") -> str:
    return f"sum(rate(expensecheck_web_requests_total{selector}[5m]))"


_FAILED_REQUESTS = _web_requests('{outcome=~"unavailable|error"}')

FIXED_ALARMS = (
    Alarm(
        name="ExpensecheckNoWorker",
        expr="absent(expensecheck_worker_info)",
        hold="2m",
        severity="critical",
        summary="No worker is running",
        description="Prometheus can scrape no worker. Claims wait in Redis until one starts.",
    ),
    Alarm(
        name="ExpensecheckRedisUnreachable",
        expr="count(expensecheck_redis_up == 0)",
        hold="2m",
        severity="critical",
        summary="Redis is unreachable",
        description="{{ $value }} of the workers cannot use Redis, and so check nothing.",
    ),
    Alarm(
        name="ExpensecheckRedisMemory",
        expr=f"{_share_used('redis_memory_{}_bytes')} > {REDIS_MEMORY_SHARE}",
        hold="5m",
        severity="warning",
        summary="Redis is filling up",
        description="Redis uses {{ $value | humanizePercentage }} of its maxmemory.",
    ),
    Alarm(
        name="ExpensecheckArchiveLag",
        expr=f"{_shared('archive_lag_seconds')} > {ARCHIVE_LAG_MINUTES} * 60",
        hold="5m",
        severity="critical",
        summary="The archive is behind",
        description="A change has waited {{ $value | humanizeDuration }} to be archived.",
    ),
    Alarm(
        name="ExpensecheckWebErrors",
        expr=f"{_FAILED_REQUESTS} / ({_web_requests()} > 0) > {WEB_FAILURE_SHARE}",
        hold="10m",
        severity="warning",
        summary="The API and the board are failing",
        description="{{ $value | humanizePercentage }} of requests get a status of 500 or more.",
    ),
    Alarm(
        name="ExpensecheckBacklogAge",
        expr=f"{_shared('oldest_queued_seconds')} > {BACKLOG_MINUTES} * 60",
        hold="5m",
        severity="warning",
        summary="The workers are behind",
        description="The oldest queued claim has waited {{ $value | humanizeDuration }}.",
    ),
    Alarm(
        name="ExpensecheckClaimStuck",
        expr=f"{_shared('oldest_unfinished_seconds')} > {UNFINISHED_HOURS} * 3600",
        hold="5m",
        severity="warning",
        summary="A claim is not finishing",
        description="A claim has had no outcome for {{ $value | humanizeDuration }}.",
    ),
    Alarm(
        name="ExpensecheckBudgetNearlySpent",
        expr=(
            f"({_share_used('budget_calls_{}')} >= {BUDGET_SHARE}"
            f" or {_share_used('budget_cost_{}_usd')} >= {BUDGET_SHARE})"
            f" unless {_gate_closed('budget')}"
        ),
        hold="5m",
        severity="warning",
        summary="Today's budget is nearly spent",
        description="{{ $value | humanizePercentage }} of today's calls or cost is used.",
    ),
    Alarm(
        name="ExpensecheckBudgetSpent",
        expr=_gate_closed("budget"),
        hold="2m",
        severity="critical",
        summary="Today's budget is spent",
        description="Claims that need the model wait until the UTC day ends.",
    ),
    Alarm(
        name="ExpensecheckProviderDown",
        expr=_gate_closed("provider"),
        hold="5m",
        severity="critical",
        summary="The model's provider is down",
        description="The provider does not answer, or refuses the key. Claims wait.",
    ),
    Alarm(
        name="ExpensecheckFailedClaims",
        expr=_shared('claims{state="failed"}') + " > 0",
        hold="15m",
        severity="warning",
        summary="Claims have failed",
        description="{{ $value }} of the claims could not be checked, and need a person.",
    ),
)


def fixed_rules() -> str:
    return rule_file("expensecheck-alarms", FIXED_ALARMS, written_by="python -m monitoring.alarms")
