"""Submitting claims, looking them up, and running them again."""

from typing import Annotated
from urllib.parse import quote

from fastapi import Query, Request, Response
from pydantic import Field

from adapters.formats import Document, identify, parse_claim
from adapters.ledger import ClaimFilter, ClaimRecord, State, Store
from adapters.ledger.inbox import Admission
from adapters.receipts.files import ReceiptFile
from policy.claims.claim import Claim
from policy.claims.details import BY_HASH
from policy.errors import CheckError, ErrorCode
from policy.fields import Date, Frozen
from policy.review.concerns import Concern
from policy.review.marks import ReviewState
from policy.review.status import ReviewStatus, Submission
from tasks.privacy import as_seen_by
from tasks.replay import replay
from tasks.review.answer import InvalidAnswerError, answer, take_back
from tasks.review.marks import review_of
from tasks.review.supply import supply
from tasks.search import USUAL_LIMIT, search
from tasks.status import look_up
from tasks.submit.claims import ONE_CLAIM, send_together
from tasks.submit.plan import Planner
from tasks.versions import versions
from worker.web.access import ApiAdmin, ApiReviewer, ApiSubmitter, Caller
from worker.web.api.routing import RawBody, api_router, parse_body, takes
from worker.web.api.shapes import (
    Listing,
    NewAnswer,
    NewSupply,
    NewTakingBack,
    Queued,
    SearchResults,
    Status,
    Versions,
)
from worker.web.context import Context, WithContext
from worker.web.refusals import HttpCode, RefusedError

router = api_router("claims")


class _ListQuery(Frozen):
    """An unknown filter is refused: ignoring it would pass for an answer."""

    state: list[State] = Field(default=[])
    client: str | None = None
    since: Date | None = None
    until: Date | None = None
    code: ErrorCode | None = None
    needs_review: bool | None = None
    concern: Concern | None = None
    review: ReviewState | None = None
    closed_since: Date | None = None
    engagement: str | None = None
    claimant: str | None = None
    spent_from: Date | None = None
    spent_to: Date | None = None
    cursor: str | None = None
    limit: int = Field(default=50, ge=1, le=200)


@router.post("/v1/claims", status_code=202, openapi_extra=takes(Claim, "text/plain"))
def submit_claim(
    caller: ApiSubmitter, body: RawBody, context: WithContext, request: Request, response: Response
) -> Submission:
    """Send one claim, in JSON or the text layout. 202 means that it is durably stored."""
    try:
        claim = parse_claim(body, context.limits)
    except CheckError:
        identity = identify(body, context.limits)
        request.state.claim_id, request.state.metadata = identity.claim_id, identity.metadata
        raise
    request.state.claim_id, request.state.metadata = claim.claim_id, claim.metadata
    planner = Planner(context.store, context.limits, sender=caller.sender)
    [[reply]] = send_together(planner, [[Document("", body)]], ONE_CLAIM)
    if reply.outcome is Admission.FOREIGN:
        raise RefusedError(HttpCode.ID_TAKEN, "another sender has used this id", path="claim_id")
    response.headers["Location"] = _address(reply.claim_id)
    return Submission.model_validate(reply, from_attributes=True)


@router.get("/v1/claims")
def list_claims(
    caller: ApiSubmitter, query: Annotated[_ListQuery, Query()], context: WithContext
) -> Listing:
    """A page of claims. A submitter sees only its own."""
    filters = query.model_dump(exclude={"state", "cursor", "limit"})
    wanted = ClaimFilter(states=query.state, sender=caller.sender, **filters)
    page = context.store.listings.page(wanted, query.cursor, query.limit, context.worth)
    claims = [_status(record, caller, context.store) for record in page.records]
    return Listing(claims=claims, next_cursor=page.next_cursor)


@router.get("/v1/search")
def search_claims(
    caller: ApiReviewer,
    text: str,
    context: WithContext,
    limit: Annotated[int, Query(ge=1, le=200)] = USUAL_LIMIT,
) -> SearchResults:
    """The claims that hold every word of the text, the latest first."""
    records, has_more = search(context.store, text, limit)
    return SearchResults(
        claims=[_status(x, caller, context.store) for x in records], has_more=has_more
    )


@router.get("/v1/claims/{claim_id:text}")
def get_claim(caller: ApiSubmitter, claim_id: str, context: WithContext) -> Status:
    """A claim's state, with its result or its error."""
    return _status(look_up(context.store, claim_id, sender=caller.sender), caller, context.store)


@router.get("/v1/versions/{claim_id:text}")
def list_versions(
    caller: ApiSubmitter, claim_id: str, context: WithContext, version: int | None = None
) -> Versions:
    """The versions of a claim that were sent; or the one named, with its content."""
    found = versions(context.store, context.limits, claim_id, version, sender=caller.sender)
    return Versions(versions=found)


@router.post("/v1/claims/{claim_id:text}/replay", status_code=202)
def replay_claim(
    _: ApiReviewer, claim_id: str, context: WithContext, force: bool = False
) -> Queued:
    """Run a failed claim again from its stored input. A finished one needs `force`."""
    replay(context.store, claim_id, force=force)
    return Queued(claim_id=claim_id)


@router.post("/v1/claims/{claim_id:text}/answers", status_code=202, openapi_extra=takes(NewAnswer))
def answer_line(caller: ApiReviewer, claim_id: str, body: RawBody, context: WithContext) -> Queued:
    """Give a person's reading of a line. A new revision follows."""
    return _answer(caller, claim_id, parse_body(NewAnswer, body), context, remember=False)


@router.post("/v1/claims/{claim_id:text}/map-code", status_code=202, openapi_extra=takes(NewAnswer))
def map_line_code(caller: ApiAdmin, claim_id: str, body: RawBody, context: WithContext) -> Queued:
    """Answer a line, and map its code to that category in a new version of the terms."""
    return _answer(caller, claim_id, parse_body(NewAnswer, body), context, remember=True)


def _answer(
    caller: Caller, claim_id: str, stated: NewAnswer, context: Context, *, remember: bool
) -> Queued:
    answer(
        context.store,
        context.limits,
        claim_id,
        line=stated.line,
        category=stated.category,
        units=stated.units,
        by=caller.name or stated.by or "",
        revision=stated.revision,
        inline_terms=context.settings.inline_terms,
        remember=remember,
    )
    return Queued(claim_id=claim_id)


@router.post("/v1/claims/{claim_id:text}/supply", status_code=202, openapi_extra=takes(NewSupply))
def supply_line(caller: ApiReviewer, claim_id: str, body: RawBody, context: WithContext) -> Queued:
    """Supply facts, an approval reference or a receipt for a line. A new revision follows."""
    stated = parse_body(NewSupply, body)
    supply(
        context.store,
        context.limits,
        claim_id,
        line=stated.line,
        facts={name: str(value) for name, value in stated.facts.items()},
        approval=stated.approval,
        receipt=_uploaded(context.store, stated.receipt) if stated.receipt else None,
        by=caller.name or stated.by or "",
        revision=stated.revision,
        inline_terms=context.settings.inline_terms,
    )
    return Queued(claim_id=claim_id)


@router.post(
    "/v1/claims/{claim_id:text}/take-back", status_code=202, openapi_extra=takes(NewTakingBack)
)
def take_back_line(
    caller: ApiReviewer, claim_id: str, body: RawBody, context: WithContext
) -> Queued:
    """Take back a line's answer, or all that was supplied for it. A new revision follows."""
    stated = parse_body(NewTakingBack, body)
    take_back(
        context.store,
        context.limits,
        claim_id,
        line=stated.line,
        what=stated.what,
        by=caller.name or stated.by or "",
        revision=stated.revision,
        inline_terms=context.settings.inline_terms,
    )
    return Queued(claim_id=claim_id)


def _uploaded(store: Store, attachment: str) -> ReceiptFile:
    sha256 = attachment.removeprefix(BY_HASH)
    if (content := store.receipts.content(sha256)) is None:
        raise InvalidAnswerError("no such receipt: send the file to /v1/receipts first")
    return ReceiptFile(sha256, content)


def _status(record: ClaimRecord, caller: Caller, store: Store) -> Status:
    status = Status.of(record)
    if review := review_of(store, record):
        status.review = ReviewStatus.of(review)
        if caller.sender:  # Reviewers' names and reasons are the firm's own.
            status.review.marks = []
    if caller.sender and status.result:
        status.result = as_seen_by(store, status.result, caller.sender)
    return status


def _address(claim_id: str) -> str:
    segment = quote(claim_id, safe="")
    # A client would take an id of . or .. for a step in the path.
    return f"/v1/claims/{segment if segment.strip('.') else segment.replace('.', '%2E')}"
