"""`month`: how far an engagement's month has got."""

from typing import Annotated

import typer
from pydantic import TypeAdapter

from policy.money import currency
from policy.text import counted
from worker.cli.options import AsJson
from worker.cli.output.terminal import print_json, print_table, say
from worker.connection import connected
from worker.settings import load_settings


def month(
    engagement: Annotated[str, typer.Argument(metavar="ENGAGEMENT", help="The engagement's id.")],
    month: Annotated[
        str | None, typer.Option(metavar="YYYY-MM", help="By default, that of the latest expense.")
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Show what is received, open, waiting, closed and handed over, and the ceilings used."""
    from tasks.handover.month import EngagementMonth, engagement_month
    from worker.wiring import reference

    settings = load_settings()
    with connected(settings) as store:
        shown = engagement_month(store, engagement, month, reference(settings)().exchange_rates)
    if as_json:
        print_json(TypeAdapter(EngagementMonth).dump_python(shown, mode="json"))
        return

    rows = []
    for label, part in shown.parts.items():
        amounts = (currency(code).show(amount) for code, amount in sorted(part.amounts.items()))
        rows.append((label, part.claims, part.lines, ", ".join(amounts)))
    print_table((f"{shown.first_day:%B %Y}", "Claims", "Lines", "Amount"), rows)
    if shown.not_checked:
        say(f"Not counted: {counted(shown.not_checked, 'failed or unfinished claim')}.")
    for use in shown.ceilings:
        show = currency(shown.currency or "").show
        allowed = "fees that the terms do not state" if use.allowed is None else show(use.allowed)
        what = f"{use.limit.category or 'all expenses'}, {use.period or 'whole engagement'}"
        say(f"Ceiling on {what}: {show(use.used)} of {allowed}.")
