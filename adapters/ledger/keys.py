"""Names in Redis. The three streams are public; `lua/prelude.lua` spells the rest the same way."""

PREFIX = "expensecheck:"

CLAIMS = f"{PREFIX}claims"
RESULTS = f"{PREFIX}results"
FAILED = f"{PREFIX}failed"

INTAKE_GROUP = "intake"
BROKER_PREFIX = f"{PREFIX}celery:"
QUEUE = "wake-ups"

FORMAT = f"{PREFIX}format"
TERMS = f"{PREFIX}terms"
GATE = f"{PREFIX}gate"
OPEN = f"{PREFIX}open"
PAUSED = f"{PREFIX}paused"
HISTORY = f"{PREFIX}history"
REVIEW_CLIENTS = f"{PREFIX}review-clients"
ALLOWANCE = f"{PREFIX}allowance"

FORMAT_VERSION = 1
"""Of everything stored. A release that changes what is stored raises it and migrates."""


def record(claim_id: str) -> str:
    return f"{PREFIX}claim:{claim_id}"


def answers(claim_id: str) -> str:
    return f"{PREFIX}answers:{claim_id}"


def revisions(claim_id: str) -> str:
    return f"{PREFIX}revisions:{claim_id}"


def versions(claim_id: str) -> str:
    return f"{PREFIX}versions:{claim_id}"


def place(name: str) -> str:
    return f"{PREFIX}place:{name}"


def review(concern: str, scope: str) -> str:
    return f"{PREFIX}review:{concern}:{scope}"


def review_totals(scope: str) -> str:
    return f"{PREFIX}review-totals:{scope}"


def sent_by(sender: str) -> str:
    return f"{PREFIX}sent-by:{sender}"


def budget(days_since_epoch: int) -> str:
    return f"{PREFIX}budget:{days_since_epoch}"


def receipt(sha256: str) -> str:
    return f"{PREFIX}receipt:{sha256}"


def reply(request_hash: str) -> str:
    return f"{PREFIX}reply:{request_hash}"
