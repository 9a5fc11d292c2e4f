"""How a claim that the service holds looks in a list, or before it has an outcome."""

from typing import TYPE_CHECKING

from rich.console import Group
from rich.text import Text

from policy.claims.state import State
from policy.money import currency
from policy.results.result import Failure, Result
from policy.review.marks import Mark, Review
from worker.cli.output.terminal import plain
from worker.cli.output.views import heading

if TYPE_CHECKING:
    from adapters.ledger import ClaimRecord


def in_brief(record: "ClaimRecord") -> str:
    match record.result or record.failure:
        case Result(recommendation="QUERY") as result:
            return f"QUERY, {currency(result.currency).show(result.amount_at_issue_total)} at issue"
        case Result() as result:
            return "CLEAR, needs review" if result.needs_review else "CLEAR"
        case Failure() as failure:
            return failure.error.code
        case _ if record.state is State.WITHDRAWN:
            return "It is in no total or check."
        case _:
            return ": ".join(filter(None, (record.reason, record.detail)))


def review_view(review: Review) -> Group:
    items = (
        f"{x.item.name}: {x.marking.in_words if x.marking and x.mark is not Mark.OPEN else x.mark}"
        for x in review.items
    )
    lapsed = (
        f"lapsed: {x.item_name} of revision {x.revision}, {x.in_words}" for x in review.lapsed
    )
    rows = (plain(f"  {row}") for row in (*items, *lapsed))
    return Group(plain(f"Review: {review.state}", "bold"), *rows, "")


def unfinished_view(record: "ClaimRecord") -> Group:
    state = Text(record.state.upper(), "bold yellow")
    return Group(
        heading(record.claim_id, state), plain(in_brief(record) or "Not finished yet."), ""
    )
