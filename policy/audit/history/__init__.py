"""Earlier claims, as the checks across claims see them.

Every version of a claim is filed when it is admitted, and never altered. What a claim may see is
worked out from those versions and its own place in the order of submission, so it is the same
whichever worker filed or checked what first.
"""

from policy.audit.history.charges import Charge, Version, invalid_version, merchant_key, version_of
from policy.audit.history.lookup import (
    History,
    HistoryIndex,
    LocalHistoryIndex,
    first_distinct,
)
from policy.audit.history.seniority import HistoryLine, SubmissionOrder

__all__ = [
    "Charge",
    "History",
    "HistoryIndex",
    "HistoryLine",
    "LocalHistoryIndex",
    "SubmissionOrder",
    "Version",
    "first_distinct",
    "invalid_version",
    "merchant_key",
    "version_of",
]
