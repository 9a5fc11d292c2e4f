"""The service at a glance."""

from typing import TYPE_CHECKING

from rich.table import Column, Table

from policy.claims.state import State
from worker.cli.output.terminal import out, plain, print_json, usd

if TYPE_CHECKING:
    from adapters.ledger.budget import GateStatus


def print_overview(counts: dict[State, int], gate: "GateStatus", *, as_json: bool) -> None:
    if as_json:
        print_json(
            {
                "claims": counts,
                "paused": gate.paused,
                "closed_for": gate.closed_for,
                "detail": gate.detail,
                "calls_today": gate.calls_today,
                "cost_today_usd": gate.cost_today_usd,
                "max_calls_per_day": gate.allowance.calls if gate.allowance else None,
                "max_cost_per_day": gate.allowance.cost_usd if gate.allowance else None,
            }
        )
        return
    grid = Table.grid(Column(style="bold"), Column(overflow="fold"), padding=(0, 2))
    grid.add_row("Claims", ", ".join(f"{count:,} {state}" for state, count in counts.items()))
    grid.add_row("Model calls", plain(_gate_state(gate)))
    grid.add_row("Today (UTC)", _spending(gate))
    if gate.allowance is None:
        grid.add_row("Workers", "none has started yet: run `expensecheck worker`")
    out.print(grid)


def _gate_state(gate: "GateStatus") -> str:
    if gate.paused:
        return "paused until `expensecheck resume`"
    if gate.closed_for:
        return f"held back ({gate.closed_for}): {gate.detail}"
    return "allowed"


def _spending(gate: "GateStatus") -> str:
    calls, cost = f"{gate.calls_today:,}", usd(gate.cost_today_usd)
    if gate.allowance:
        calls += f" of {gate.allowance.calls:,}"
        if gate.allowance.cost_usd is not None:
            cost += f" of {usd(gate.allowance.cost_usd)}"
    return f"{calls} hosted calls, {cost}"
