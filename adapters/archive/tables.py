"""The archive's tables. A change here needs a new file in `migrations/versions`."""

import hashlib
import re

from sqlalchemy import (
    Boolean,
    Column,
    Dialect,
    Double,
    Index,
    Integer,
    LargeBinary,
    MetaData,
    Table,
    Text,
    TypeDecorator,
)
from sqlalchemy.types import TypeEngine

from policy.text import plain_name

SCHEMA_REVISION = "0001"
"""The latest migration. Knowing it spares every start the import of Alembic."""

metadata = MetaData()


class AnyText(TypeDecorator[str]):
    """Users' text. PostgreSQL refuses NUL, so that is escaped; both databases sort it by bytes."""

    impl = Text
    cache_ok = True

    def load_dialect_impl(self, dialect: Dialect) -> TypeEngine[str]:
        return Text(collation="C" if dialect.name == "postgresql" else None)

    def process_bind_param(self, value: str | None, dialect: Dialect) -> str | None:
        return value and value.replace("\x01", "\x01\x02").replace("\x00", "\x01\x01")

    def process_result_value(self, value: str | None, dialect: Dialect) -> str | None:
        return value and re.sub("\x01(.)", lambda escape: chr(ord(escape[1]) - 1), value)


def name_key(name: str | None) -> str:
    """What a name is indexed by: short, and equal whatever the letter case. Empty for none."""
    return hashlib.sha256(name.casefold().encode()).hexdigest()[:16] if name else ""


def party_key(name: str | None) -> str:
    """Of a client or a claimant: equal whatever the spacing and punctuation, too."""
    return name_key(plain_name(name))


progress = Table(
    "progress",
    metadata,
    Column("archive_id", Text, primary_key=True),
    Column("ledger_id", Text, nullable=False),  # The Redis that this was filled from.
    Column("position", Text, nullable=False),  # The last journal entry applied.
    Column("needs_sweep", Boolean, nullable=False),  # Something was purged since the last one.
)

claims = Table(
    "claims",
    metadata,
    Column("claim_id", AnyText, primary_key=True),
    Column("change", AnyText, nullable=False),
    Column("state", Text, nullable=False),
    Column("reason", Text),
    Column("detail", AnyText),
    Column("revision", Integer, nullable=False),
    Column("digest", Text, nullable=False),
    Column("updated", Double, nullable=False),  # Seconds since 1970.
    Column("closed", Double),  # The same, since when its review has been closed.
    Column("review", Text),  # Open, waiting or closed, if it is done.
    Column("client", AnyText),
    Column("client_key", Text, nullable=False),
    Column("engagement_id", AnyText),
    Column("engagement", AnyText),  # As its result has it, which may be from inline terms.
    Column("engagement_key", Text, nullable=False),
    Column("claimant_key", Text, nullable=False),
    Column("sender", AnyText),
    Column("code", Text),
    Column("failure", AnyText),
    Column("reply", AnyText),
    Column("concerns", Text, nullable=False),
    Column("result_change", AnyText),  # The log's entry for its result, if it is done.
    Index("claims_by_state", "state", "updated", "claim_id"),
    Index("claims_by_client", "client_key", "state", "updated", "claim_id"),
    Index("claims_by_sender", "sender", "state", "updated", "claim_id"),
    Index("claims_by_engagement", "engagement_key", "state", "updated", "claim_id"),
    Index("claims_by_claimant", "claimant_key", "state", "updated", "claim_id"),
    Index("claims_by_closing", "closed", "claim_id"),
)

# The dates of a finished claim's expenses.
claim_days = Table(
    "claim_days",
    metadata,
    Column("claim_id", AnyText, primary_key=True),
    Column("day", Integer, primary_key=True),  # As `date.toordinal` counts.
)


def _log(name: str, subject: str) -> Table:
    return Table(
        name,
        metadata,
        Column("change", AnyText, primary_key=True),
        Column(subject, AnyText, nullable=False, index=True),
        Column("kind", Text, nullable=False),
        Column("at", Double, nullable=False),
        Column("number", Integer, nullable=False),
        Column("version", Integer, nullable=False),
        Column("by", AnyText, nullable=False),
        Column("data", AnyText, nullable=False),
        Column("body", LargeBinary),
    )


claim_log = _log("claim_log", "claim_id")
terms_log = _log("terms_log", "engagement_id")

# The migration adds each database's own full-text index on `words`.
claim_words = Table(
    "claim_words",
    metadata,
    Column("number", Integer, primary_key=True),  # Higher for a claim that was indexed later.
    Column("claim_id", AnyText, nullable=False, unique=True),
    Column("words", Text, nullable=False),
)

# Claims made from sheets with no claim ids. A new sheet's rows are compared with theirs.
sheets = Table(
    "sheets",
    metadata,
    Column("claim_id", AnyText, primary_key=True),
    Column("claimant_key", Text, nullable=False),
    Column("first_day", Integer, nullable=False),  # Of its lines, as `date.toordinal` counts.
    Column("last_day", Integer, nullable=False),
    Index("sheets_by_claimant", "claimant_key", "last_day"),
)

# The claims whose logs hold a part of an engagement's hand-overs. They may have left it since.
handed_claims = Table(
    "handed_claims",
    metadata,
    Column("engagement_key", Text, primary_key=True),
    Column("claim_id", AnyText, primary_key=True, index=True),
)

queue = Table(
    "queue",
    metadata,
    Column("claim_id", AnyText, primary_key=True),
    Column("concern", Text, primary_key=True),  # Empty for the claim as a whole.
    Column("client_key", Text, nullable=False),
    Column("review", Text, nullable=False),  # The claim's: open or waiting.
    Column("rank", Double, nullable=False),
    Column("currency", Text, nullable=False),
    Column("lines", Integer, nullable=False),
    Column("at_issue", Text, nullable=False),  # Exact, which SQLite's numbers are not.
    Index("queue_in_order", "concern", "review", "currency", "rank", "claim_id"),
    Index("queue_by_client", "client_key", "concern", "review", "currency", "rank", "claim_id"),
)

# The sums of `queue`, kept up as it changes, so that its page costs the same at any size.
queue_totals = Table(
    "queue_totals",
    metadata,
    Column("client_key", Text, primary_key=True),  # Empty for all clients together.
    Column("concern", Text, primary_key=True),
    Column("currency", Text, primary_key=True),
    Column("review", Text, primary_key=True),
    Column("claims", Integer, nullable=False),
    Column("lines", Integer, nullable=False),
    Column("at_issue", Text, nullable=False),
)
