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
TERMS_SPELLINGS = f"{PREFIX}terms-spellings"
TERMS_LOCK = f"{PREFIX}terms-lock"
GATE = f"{PREFIX}gate"
OPEN = f"{PREFIX}open"
PAUSED = f"{PREFIX}paused"
HISTORY = f"{PREFIX}history"
REFILED = f"{PREFIX}refiled"
REFILINGS = f"{PREFIX}refilings"
JOURNAL = f"{PREFIX}journal"
ARCHIVE = f"{PREFIX}archive"
MIGRATING = f"{PREFIX}migrating"
FILES = f"{PREFIX}files"
RECEIPTS = f"{PREFIX}receipts"
RECEIPTS_TO_DELETE = f"{PREFIX}receipts-to-delete"
REPORTER = f"{PREFIX}reporter"
RECEIPTS_TO_ERASE = f"{PREFIX}receipts-to-erase"
ERASURES = f"{PREFIX}erasures"
SHEETS_TURN = f"{PREFIX}sheets-turn"
UPLOADS = f"{PREFIX}uploads"
UPLOADS_TURN = f"{PREFIX}uploads-turn"
ALLOWANCE = f"{PREFIX}allowance"
WEBHOOKS = f"{PREFIX}webhooks"
DRAFTS = f"{PREFIX}drafts"
DRAFTS_TO_READ = f"{PREFIX}drafts-to-read"

FORMAT_VERSION = 2
"""Of everything stored. A release that changes what is stored raises it and migrates."""


def record(claim_id: str) -> str:
    return f"{PREFIX}claim:{claim_id}"


def terms_log(engagement_id: str) -> str:
    return f"{PREFIX}terms-log:{engagement_id}"


def versions(claim_id: str) -> str:
    return f"{PREFIX}charges:{claim_id}"


def history_shard(number: int) -> str:
    return f"{HISTORY}:{number}"


def place(name: str) -> str:
    return f"{PREFIX}place:{name}"


def budget(days_since_epoch: int) -> str:
    return f"{PREFIX}budget:{days_since_epoch}"


def receipt(sha256: str) -> str:
    return f"{PREFIX}receipt:{sha256}"


def document(sha256: str) -> str:
    return f"{PREFIX}document:{sha256}"


def document_reading(sha256: str) -> str:
    return f"{PREFIX}document-reading:{sha256}"


def of_draft(draft_id: str, what: str) -> str:
    return f"{PREFIX}draft-{what}:{draft_id}"


def sign_in(sign_in_id: str) -> str:
    return f"{PREFIX}sign-in:{sign_in_id}"


def of_upload(upload_id: str, what: str) -> str:
    return f"{PREFIX}upload-{what}:{upload_id}"


def columns(headings_hash: str) -> str:
    return f"{PREFIX}columns:{headings_hash}"


def reply(request_hash: str) -> str:
    return f"{PREFIX}reply:{request_hash}"


def to_retract(stream: str) -> str:
    return f"{stream}:to-retract"
