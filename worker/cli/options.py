"""Arguments and options that several commands share."""

import datetime as dt
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from policy.errors import ErrorCode
from worker.settings import ReaderName

ClaimFiles = Annotated[
    list[Path],
    # A file that cannot be read is one failure among the results, not wrong usage.
    Argument(metavar="FILE", help="Claims: JSON, JSON Lines or text.", readable=False),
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
Code = Annotated[
    ErrorCode | None,
    Option("--code", metavar="CODE", help="Only failures with this code, such as invalid-claim."),
]
