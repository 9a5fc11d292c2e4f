"""The sheets that list claims with their totals, and the receipts and rates behind them."""

from adapters.exports import phrases
from adapters.exports.layout import Column, Figure, Layout
from adapters.exports.listings import Rows
from policy.result import Result

_CLAIM = Column("Claim", 12)
_TOTALS = ("Claimed", "Paid by the company", "Personal", "Out of pocket", "Cash advance", "Balance")

CLAIMS = Layout(
    "Claims",
    "No claim was checked.",
    (
        _CLAIM,
        Column("Client", 20),
        Column("Claimant", 16),
        Column("Submitted", 12),
        Column("Result", 9),
        Column("Needs review", 9),
        Column("Kinds of finding", 22),
        Column("Terms' currency", 10),
        Column("At issue", 11, numeric=True),
        Column("Claim's currency", 10),
        *(Column(heading, 12, numeric=True) for heading in _TOTALS),
        Column("Reclaimable VAT", 13, numeric=True),
    ),
)


def claims(result: Result) -> Rows:
    sums = result.totals
    parts = sums.claimed, sums.company_funded, sums.personal, sums.out_of_pocket
    yield (
        *(result.claim_id, result.client, result.claimant, result.submitted),
        *(result.recommendation, phrases.yes_or_no(result.needs_review)),
        phrases.listed(phrases.kinds_of_finding(result)),
        *(result.currency, result.amount_at_issue_total, sums.currency),
        *map(Figure, (*parts, sums.cash_advance, sums.balance)),
        None if sums.reclaimable_vat is None else Figure(sums.reclaimable_vat),
    )


RECEIPTS = Layout(
    "Receipts",
    "No receipt was read.",
    (
        _CLAIM,
        Column("Line", 7, numeric=True),
        Column("File", 28),
        Column("Reading", 18),
        Column("Values, each with its page and printed text", 56),
        Column("SHA-256", 36),
    ),
)


def receipts(result: Result) -> Rows:
    for each in result.receipts:
        values = "\n".join(
            f"{phrases.title(name)} {printed.value}, page {printed.page}: “{printed.text}”"
            for name, printed in each.printed.items()
        )
        yield result.claim_id, each.line, each.file, phrases.how_read(each), values, each.sha256


EXCHANGE_RATES = Layout(
    "Exchange rates",
    "No exchange rate was used.",
    (
        Column("Claim", 26),
        Column("Expense date", 14),
        Column("From", 9),
        Column("To", 9),
        Column("ECB rate", 14, numeric=True),
        Column("Rate of", 14),
    ),
)


def exchange_rates(result: Result) -> Rows:
    for used in result.exchange_rates:
        pair = used.from_currency, used.to_currency
        yield result.claim_id, used.date, *pair, Figure(used.rate), used.rate_date
