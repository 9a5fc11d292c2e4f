"""How a claim that needs review is filed, so that the queue costs the same at any size.

Each is in a sorted list for every concern that it has, both for its client and for all clients,
and adds to their running totals. `lua/prelude.lua` files it on publishing and takes it out again.
"""

import json
from collections import Counter, defaultdict
from collections.abc import Mapping

from policy.money import currency
from policy.results.result import Result
from policy.review.concerns import CONCERNS, Concern, Total, concerns_of

Totals = dict[Concern | None, dict[str, Total]]
"""By concern, then by currency. The key None stands for whole claims."""

# Lua's numbers are floats and Redis adds 64-bit integers, so an amount is added in two parts.
_SPLIT = 10**9


def scope(client: str | None) -> str:
    return (client or "").casefold()


def listing(result: Result) -> str:
    """What the scripts need to file a result; empty if it needs no review."""
    concerns = concerns_of(result)
    if not concerns:
        return ""
    minor_unit = currency(result.currency).minor_unit
    tallies: dict[str, int] = {}
    for concern, total in concerns.items():
        high, low = divmod(int(total.at_issue / minor_unit), _SPLIT)
        parts = {"claims": total.claims, "lines": total.lines, "high": high, "low": low}
        group = f"{concern or ''} {result.currency}"
        tallies |= {f"{group} {part}": number for part, number in parts.items() if number}
    filed = {
        "client": result.client or "",
        "scopes": sorted({scope(None), scope(result.client)}),
        "concerns": [concern or "" for concern in concerns],
        "rank": f"{result.amount_at_issue_total:f}",
        "tallies": tallies,
    }
    return json.dumps(filed, separators=(",", ":"))


def concerns_in(stored_listing: str | None) -> frozenset[str]:
    return frozenset(json.loads(stored_listing)["concerns"] if stored_listing else ())


def totals_from(stored: Mapping[bytes, bytes]) -> Totals:
    parts: defaultdict[str, defaultdict[str, Counter[str]]]
    parts = defaultdict(lambda: defaultdict(Counter))
    for name, number in sorted(stored.items()):
        concern, code, part = name.decode().split(" ")
        parts[concern][code][part] = int(number)
    return {
        concern: {code: _total(each, code) for code, each in by_currency.items()}
        for concern in (None, *CONCERNS)
        if (by_currency := parts.get(concern or ""))
    }


def _total(parts: Counter[str], code: str) -> Total:
    minor_units = parts["high"] * _SPLIT + parts["low"]
    return Total(parts["claims"], parts["lines"], minor_units * currency(code).minor_unit)
