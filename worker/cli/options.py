"""Arguments and options that several commands share."""

import datetime as dt
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

from typer import Argument, BadParameter, Option

from policy.claims.state import State
from policy.errors import ErrorCode
from policy.review.concerns import CONCERNS, Concern
from policy.review.marks import ReviewState
from worker.settings import ReaderName

if TYPE_CHECKING:
    from adapters.ledger import ClaimFilter

ClaimFiles = Annotated[
    list[Path],
    # A file that cannot be read is one failure among the results, not wrong usage.
    Argument(
        metavar="FILE", help="Files or folders of claims; - is standard input.", readable=False
    ),
]
ClaimId = Annotated[str, Argument(metavar="ID", help="The claim's id.")]
AsJson = Annotated[bool, Option("--json", help="Print one JSON object a line.")]
Reader = Annotated[
    ReaderName | None,
    Option(help="Who reads the descriptions. Overrides EXPENSECHECK_READER."),
]
Client = Annotated[str | None, Option(metavar="NAME", help="Only this client's claims.")]
Since = Annotated[
    dt.datetime | None,
    Option(formats=["%Y-%m-%d"], metavar="YYYY-MM-DD", help="Last changed on or after (UTC)."),
]
Until = Annotated[
    dt.datetime | None,
    Option(formats=["%Y-%m-%d"], metavar="YYYY-MM-DD", help="Last changed on or before (UTC)."),
]
NeedsReview = Annotated[
    bool, Option("--needs-review", help="Leave out the claims that need no review.")
]
Code = Annotated[
    ErrorCode | None,
    Option("--code", metavar="CODE", help="Only failures with this code, such as invalid-claim."),
]


def _concern(typed: str) -> Concern:
    for concern in CONCERNS:
        if concern.casefold() == typed.casefold():
            return concern
    raise BadParameter(f"{typed!r} is not one of {', '.join(CONCERNS)}.")


def _day(typed: str) -> dt.date:
    try:
        return dt.date.fromisoformat(typed)
    except ValueError:
        raise BadParameter(f"{typed!r} is not a date like 2026-03-31.") from None


OfEngagement = Annotated[str | None, Option(metavar="ID", help="Only this engagement's claims.")]
OfClaimant = Annotated[str | None, Option(metavar="NAME", help="Only this person's claims.")]
InReview = Annotated[ReviewState | None, Option(help="Only claims whose review has got this far.")]
WithVerdict = Annotated[
    str | None,
    Option(
        "--verdict",
        parser=_concern,
        metavar="VERDICT",
        help="Only claims with an unsettled item of this verdict, or a question, or a finding.",
    ),
]
SpentFrom = Annotated[
    dt.date | None, Option(parser=_day, metavar="YYYY-MM-DD", help="With an expense on or after.")
]
SpentTo = Annotated[
    dt.date | None, Option(parser=_day, metavar="YYYY-MM-DD", help="With an expense on or before.")
]

_READING = "Reading spreadsheets and exports"
Columns = Annotated[
    list[str] | None,
    Option(
        "--column",
        metavar="FIELD=HEADING",
        help='Which column holds a field, as in amount="Total cost". May be repeated.',
        rich_help_panel=_READING,
    ),
]
MappingName = Annotated[
    str | None,
    Option(
        "--mapping",
        metavar="NAME",
        help="A saved mapping file, or a preset: expensify, odoo, frappe.",
        rich_help_panel=_READING,
    ),
]
DateOrder = Annotated[
    Literal["dmy", "mdy", "ymd"] | None,
    Option(help="How to read 01/02/2026, where no date settles it.", rich_help_panel=_READING),
]
DecimalMark = Annotated[
    Literal[".", ","] | None,
    Option(help="How to read 1,250, where no amount settles it.", rich_help_panel=_READING),
]
Encoding = Annotated[
    str | None,
    Option(metavar="NAME", help="The files' encoding, such as cp1250.", rich_help_panel=_READING),
]
SheetName = Annotated[
    str | None,
    Option("--sheet", metavar="NAME", help="Read only this sheet.", rich_help_panel=_READING),
]
EngagementId = Annotated[
    str | None,
    Option(
        "--engagement",
        metavar="ID",
        help="The engagement of rows that name none.",
        rich_help_panel=_READING,
    ),
]

_REFERENCE = "Reference data, each a file or a folder"
EcbRates = Annotated[
    Path | None,
    Option(metavar="PATH", help="The ECB's exchange rates.", rich_help_panel=_REFERENCE),
]
GsaRates = Annotated[
    Path | None,
    Option(metavar="PATH", help="The GSA's per diem rates.", rich_help_panel=_REFERENCE),
]
RateTables = Annotated[
    Path | None,
    Option(metavar="PATH", help="The firm's own tables of rates.", rich_help_panel=_REFERENCE),
]
CardStatements = Annotated[
    Path | None,
    Option(metavar="PATH", help="Company card statements.", rich_help_panel=_REFERENCE),
]


def claim_filter(
    client: Client, since: Since, until: Until, states: Sequence[State] = (), code: Code = None
) -> "ClaimFilter":
    from adapters.ledger import ClaimFilter

    first, last = (moment.date() if moment else None for moment in (since, until))
    return ClaimFilter(states, client, first, last, code)
