"""The sheets that list claims with their totals, and the receipts and rates behind them."""

from adapters.exports import phrases
from adapters.exports.layout import ExactNumber, SheetColumn, SheetLayout
from adapters.exports.listings import Rows
from policy.results.result import Result

_CLAIM = SheetColumn("Claim", 12)
_TOTALS = ("Claimed", "Paid by the company", "Personal", "Out of pocket", "Cash advance", "Balance")

CLAIMS = SheetLayout(
    "Claims",
    "No claim was checked.",
    (
        _CLAIM,
        SheetColumn("Client", 20),
        SheetColumn("Claimant", 16),
        SheetColumn("Submitted", 12),
        SheetColumn("Result", 9),
        SheetColumn("Needs review", 9),
        SheetColumn("Kinds of finding", 22),
        SheetColumn("Terms' currency", 10),
        SheetColumn("At issue", 11, numeric=True),
        SheetColumn("Claim's currency", 10),
        *(SheetColumn(heading, 12, numeric=True) for heading in _TOTALS),
        SheetColumn("Reclaimable VAT", 13, numeric=True),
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
        *map(ExactNumber, (*parts, sums.cash_advance, sums.balance)),
        None if sums.reclaimable_vat is None else ExactNumber(sums.reclaimable_vat),
    )


RECEIPTS = SheetLayout(
    "Receipts",
    "No receipt was read.",
    (
        _CLAIM,
        SheetColumn("Line", 7, numeric=True),
        SheetColumn("File", 28),
        SheetColumn("Reading", 18),
        SheetColumn("Values, each with its page and printed text", 56),
        SheetColumn("SHA-256", 36),
    ),
)


def receipts(result: Result) -> Rows:
    for each in result.receipts:
        values = "\n".join(
            f"{phrases.title(name)} {printed.value}, page {printed.page}: “{printed.text}”"
            for name, printed in each.printed.items()
        )
        yield result.claim_id, each.line, each.file, phrases.how_read(each), values, each.sha256


EXCHANGE_RATES = SheetLayout(
    "Exchange rates",
    "No exchange rate was used.",
    (
        SheetColumn("Claim", 26),
        SheetColumn("Expense date", 14),
        SheetColumn("From", 9),
        SheetColumn("To", 9),
        SheetColumn("ECB rate", 14, numeric=True),
        SheetColumn("Rate of", 14),
    ),
)


def exchange_rates(result: Result) -> Rows:
    for used in result.exchange_rates:
        pair = used.from_currency, used.to_currency
        yield result.claim_id, used.date, *pair, ExactNumber(used.rate), used.rate_date
