"""Which publishers' real lines are sealed: they are scored, and never read or tuned on."""

import hashlib

_PUBLISHERS = (
    "australia-ipea",
    "birmingham-pcard",
    "california-calaccess",
    "hack-club",
    "hyndburn-council",
    "montana-copp",
    "san-diego-campaigns",
    "toronto-pcard",
    "us-law-firm-fee-filings",
    "winnipeg-council",
)
_BY_HASH = sorted(_PUBLISHERS, key=lambda name: hashlib.sha256(name.encode()).digest())
_ONLY_EVER_SCORED = ("montana-copp", "winnipeg-council")

SEALED_PUBLISHERS = frozenset((*_BY_HASH[: len(_BY_HASH) // 3], *_ONLY_EVER_SCORED))
"""The first third by the SHA-256 of their names, and the two that `evals.lines` scores."""
