"""The API's own requests and replies. Claims, terms and results are defined in `policy`."""

import datetime as dt
from decimal import Decimal
from operator import not_
from typing import Self

from pydantic import BaseModel, Field, JsonValue, StrictInt

from adapters.ledger import ClaimRecord
from adapters.ledger.inbox import Admission
from adapters.ledger.terms import StoredTerms
from policy.claims.claim import MOST_UNITS
from policy.claims.details import BY_HASH
from policy.fields import Frozen, Name
from policy.results.result import Failure
from policy.review.answer import Retractable
from policy.review.status import ClaimStatus
from policy.review.supplied import FactName
from tasks.status import status_of
from tasks.terms import VersionNote
from tasks.versions import SentVersion


class SentFromFile(BaseModel):
    claim_id: str
    outcome: Admission
    source: str
    notes: list[str] = Field(
        default=[], exclude_if=not_, description="What it replaced, or would replace if it is held."
    )


class PassedOver(BaseModel):
    place: str
    message: str


class Uploaded(BaseModel):
    sent: list[SentFromFile]
    refused: list[Failure] = Field(description="Claims that could not be read, and were not sent.")
    remarks: list[PassedOver] = Field(description="Rows that were passed over, such as totals.")


class Status(ClaimStatus):
    @classmethod
    def of(cls, record: ClaimRecord) -> Self:
        error = failure.error if (failure := record.failure) else None
        return cls.model_validate(status_of(record) | {"result": record.result, "error": error})


class Listing(BaseModel):
    claims: list[Status]
    next_cursor: str | None = Field(description="Null on the last page.")


class Versions(BaseModel):
    versions: list[SentVersion]


class SearchResults(BaseModel):
    claims: list[Status]
    has_more: bool


class _AboutALine(Frozen):
    line: StrictInt
    by: Name | None = Field(
        default=None, description="Required without tokens. With them, the token's name is used."
    )
    revision: StrictInt | None = Field(
        default=None, description="The revision that the person saw. Any other is refused."
    )


class NewAnswer(_AboutALine):
    category: Name
    units: StrictInt = Field(ge=0, le=MOST_UNITS)


class NewSupply(_AboutALine):
    facts: dict[FactName, Name | Decimal] = Field(default={})
    approval: Name | None = None
    receipt: str | None = Field(
        default=None,
        pattern=f"^{BY_HASH}[0-9a-f]{{64}}$",
        description="The `attachment` that `POST /v1/receipts` gave.",
    )


class NewTakingBack(_AboutALine):
    what: Retractable


class Queued(BaseModel):
    claim_id: str


class Registered(BaseModel):
    engagement_id: str
    woken: int = Field(description="Claims that were waiting for these terms.")
    rechecked: int
    extended_by: list["Registered"] = Field(
        default=[], exclude_if=not_, description="The engagements that inherit these terms."
    )


class EngagementSummary(BaseModel):
    engagement_id: str
    client: str | None
    extends: str | None
    start: dt.date | None
    end: dt.date | None
    currency: str
    terms_version: str | None
    terms_sha256: str

    @classmethod
    def of(cls, engagement_id: str, stored: StoredTerms) -> Self:
        named = {"engagement_id": engagement_id, "extends": stored.as_written.extends}
        return cls.model_validate(
            dict(stored.in_full) | named | {"terms_sha256": stored.in_full.sha256}
        )


class EngagementList(BaseModel):
    engagements: list[EngagementSummary]


class EngagementTerms(BaseModel):
    engagement_id: str
    version: int
    terms: dict[str, JsonValue] = Field(description="With all that they inherit.")
    as_written: dict[str, JsonValue] = Field(description="What to edit, and send to `PUT`.")
    versions: list[VersionNote] = Field(description="Oldest first.")
