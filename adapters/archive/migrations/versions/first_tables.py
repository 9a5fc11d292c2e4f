"""The first tables."""

from uuid import uuid4

import sqlalchemy as sa
from alembic import op

from adapters.archive.records import BEGINNING
from adapters.archive.tables import AnyText

revision = "0001"
down_revision = None

_WORD_INDEX = {
    "sqlite": (
        "CREATE VIRTUAL TABLE word_index USING fts5(words, content=claim_words, "
        "content_rowid=number, tokenize=ascii, detail=none, columnsize=0)",
        "CREATE TRIGGER words_added AFTER INSERT ON claim_words BEGIN "
        "INSERT INTO word_index (rowid, words) VALUES (new.number, new.words); END",
        "CREATE TRIGGER words_removed AFTER DELETE ON claim_words BEGIN INSERT INTO word_index "
        "(word_index, rowid, words) VALUES ('delete', old.number, old.words); END",
    ),
    "postgresql": (
        "CREATE INDEX word_index ON claim_words "
        "USING gin (array_to_tsvector(string_to_array(words, ' ')))",
    ),
}


def upgrade() -> None:
    op.create_table(
        "claim_log",
        sa.Column("change", AnyText, nullable=False),
        sa.Column("claim_id", AnyText, nullable=False),
        sa.Column("kind", sa.Text, nullable=False),
        sa.Column("at", sa.Double, nullable=False),
        sa.Column("number", sa.Integer, nullable=False),
        sa.Column("version", sa.Integer, nullable=False),
        sa.Column("by", AnyText, nullable=False),
        sa.Column("data", AnyText, nullable=False),
        sa.Column("body", sa.LargeBinary()),
        sa.PrimaryKeyConstraint("change"),
    )
    op.create_index("ix_claim_log_claim_id", "claim_log", ["claim_id"])
    op.create_table(
        "claims",
        sa.Column("claim_id", AnyText, nullable=False),
        sa.Column("change", AnyText, nullable=False),
        sa.Column("state", sa.Text, nullable=False),
        sa.Column("reason", sa.Text),
        sa.Column("detail", AnyText),
        sa.Column("revision", sa.Integer, nullable=False),
        sa.Column("digest", sa.Text, nullable=False),
        sa.Column("updated", sa.Double, nullable=False),
        sa.Column("closed", sa.Double),
        sa.Column("review", sa.Text),
        sa.Column("client", AnyText),
        sa.Column("client_key", sa.Text, nullable=False),
        sa.Column("engagement_id", AnyText),
        sa.Column("engagement", AnyText),
        sa.Column("engagement_key", sa.Text, nullable=False),
        sa.Column("claimant_key", sa.Text, nullable=False),
        sa.Column("sender", AnyText),
        sa.Column("code", sa.Text),
        sa.Column("failure", AnyText),
        sa.Column("reply", AnyText),
        sa.Column("concerns", sa.Text, nullable=False),
        sa.Column("result_change", AnyText),
        sa.PrimaryKeyConstraint("claim_id"),
    )
    op.create_index("claims_by_client", "claims", ["client_key", "state", "updated", "claim_id"])
    op.create_index("claims_by_closing", "claims", ["closed", "claim_id"])
    for name in ("engagement", "claimant"):
        columns = [f"{name}_key", "state", "updated", "claim_id"]
        op.create_index(f"claims_by_{name}", "claims", columns)
    op.create_table(
        "claim_days",
        sa.Column("claim_id", AnyText, primary_key=True),
        sa.Column("day", sa.Integer, primary_key=True),
    )
    op.create_index("claims_by_sender", "claims", ["sender", "state", "updated", "claim_id"])
    op.create_index("claims_by_state", "claims", ["state", "updated", "claim_id"])
    op.create_table(
        "progress",
        sa.Column("archive_id", sa.Text, nullable=False),
        sa.Column("ledger_id", sa.Text, nullable=False),
        sa.Column("position", sa.Text, nullable=False),
        sa.Column("needs_sweep", sa.Boolean, nullable=False),
        sa.PrimaryKeyConstraint("archive_id"),
    )
    op.create_table(
        "queue",
        sa.Column("claim_id", AnyText, nullable=False),
        sa.Column("concern", sa.Text, nullable=False),
        sa.Column("client_key", sa.Text, nullable=False),
        sa.Column("review", sa.Text, nullable=False),
        sa.Column("rank", sa.Double, nullable=False),
        sa.Column("currency", sa.Text, nullable=False),
        sa.Column("lines", sa.Integer, nullable=False),
        sa.Column("at_issue", sa.Text, nullable=False),
        sa.PrimaryKeyConstraint("claim_id", "concern"),
    )
    in_order = ["concern", "review", "currency", "rank", "claim_id"]
    op.create_index("queue_by_client", "queue", ["client_key", *in_order])
    op.create_index("queue_in_order", "queue", in_order)
    op.create_table(
        "queue_totals",
        sa.Column("client_key", sa.Text, nullable=False),
        sa.Column("concern", sa.Text, nullable=False),
        sa.Column("currency", sa.Text, nullable=False),
        sa.Column("review", sa.Text, nullable=False),
        sa.Column("claims", sa.Integer, nullable=False),
        sa.Column("lines", sa.Integer, nullable=False),
        sa.Column("at_issue", sa.Text, nullable=False),
        sa.PrimaryKeyConstraint("client_key", "concern", "currency", "review"),
    )
    op.create_table(
        "sheets",
        sa.Column("claim_id", AnyText, primary_key=True),
        sa.Column("claimant_key", sa.Text, nullable=False),
        sa.Column("first_day", sa.Integer, nullable=False),
        sa.Column("last_day", sa.Integer, nullable=False),
    )
    op.create_index("sheets_by_claimant", "sheets", ["claimant_key", "last_day"])
    op.create_table(
        "handed_claims",
        sa.Column("engagement_key", sa.Text, primary_key=True),
        sa.Column("claim_id", AnyText, primary_key=True),
    )
    op.create_index("ix_handed_claims_claim_id", "handed_claims", ["claim_id"])
    op.create_table(
        "terms_log",
        sa.Column("change", AnyText, nullable=False),
        sa.Column("engagement_id", AnyText, nullable=False),
        sa.Column("kind", sa.Text, nullable=False),
        sa.Column("at", sa.Double, nullable=False),
        sa.Column("number", sa.Integer, nullable=False),
        sa.Column("version", sa.Integer, nullable=False),
        sa.Column("by", AnyText, nullable=False),
        sa.Column("data", AnyText, nullable=False),
        sa.Column("body", sa.LargeBinary()),
        sa.PrimaryKeyConstraint("change"),
    )
    op.create_index("ix_terms_log_engagement_id", "terms_log", ["engagement_id"])
    op.create_table(
        "claim_words",
        sa.Column("number", sa.Integer, primary_key=True),
        sa.Column("claim_id", AnyText, nullable=False, unique=True),
        sa.Column("words", sa.Text, nullable=False),
    )
    for statement in _WORD_INDEX[op.get_bind().dialect.name]:
        op.execute(statement)
    first = sa.text("INSERT INTO progress VALUES (:archive_id, '', :position, FALSE)")
    op.execute(first.bindparams(archive_id=uuid4().hex, position=BEGINNING))
