"""Marking a claim's items, and withdrawing it."""

from pydantic import BaseModel, Field, StrictInt

from policy.fields import Frozen, Name
from policy.money import Amount
from policy.results.verdicts import Verdict
from policy.review.items import ItemKind
from policy.review.marks import Mark, MarkedItem, Marking, Withdrawal
from policy.review.status import ReviewStatus
from tasks.review.marks import LONGEST_REASON, mark, review_of
from tasks.review.withdraw import undo_withdrawal, withdraw
from tasks.status import look_up
from worker.web.access import ApiReviewer
from worker.web.api.routing import RawBody, api_router, parse_body, takes
from worker.web.context import WithContext

router = api_router("reviews")


class SignedNote(Frozen):
    by: Name | None = Field(
        default=None, description="Required without tokens. With them, the token's name is used."
    )
    reason: str | None = Field(
        default=None, max_length=LONGEST_REASON, description="Required to set aside or withdraw."
    )


class NewMark(SignedNote):
    mark: Mark
    line: StrictInt | None = None
    finding: Name | None = None
    stamps: list[Name] = Field(
        default=[],
        description="In place of `line` or `finding`: items as the person saw them. "
        "If one has changed or been marked since, the reply is 409.",
    )


class ItemStatus(BaseModel):
    stamp: str
    kind: ItemKind
    line: int | None
    finding: str | None
    verdict: Verdict | None
    amount_at_issue: Amount
    mark: Mark


class ReviewInFull(BaseModel):
    claim_id: str
    review: ReviewStatus | None = Field(description="Null unless the claim is done.")
    items: list[ItemStatus]
    log: list[Marking | Withdrawal] = Field(description="Oldest first.")


class MarksRecorded(BaseModel):
    claim_id: str
    review: ReviewStatus
    replaced: list[Marking] = Field(description="The marks that stood on those items before.")


class Rechecked(BaseModel):
    claim_id: str
    rechecked: list[str] = Field(description="Claims on which it may bear. They run again.")


@router.get("/v1/reviews/{claim_id:text}")
def get_review(_: ApiReviewer, claim_id: str, context: WithContext) -> ReviewInFull:
    """A claim's items, and every mark and withdrawal that it has had."""
    review = review_of(context.store, look_up(context.store, claim_id))
    return ReviewInFull(
        claim_id=claim_id,
        review=review and ReviewStatus.of(review),
        items=[_item_status(each) for each in review.items] if review else [],
        log=context.store.claims.decisions(claim_id),
    )


@router.post("/v1/claims/{claim_id:text}/marks", openapi_extra=takes(NewMark))
def mark_items(
    caller: ApiReviewer, claim_id: str, body: RawBody, context: WithContext
) -> MarksRecorded:
    """Mark a line, a check's findings or some items. The result is not changed."""
    stated = parse_body(NewMark, body)
    marked = mark(
        context.store,
        claim_id,
        stated.mark,
        by=caller.name or stated.by or "",
        reason=stated.reason,
        line=stated.line,
        finding=stated.finding,
        stamps=stated.stamps,
    )
    review = ReviewStatus.of(marked.review)
    return MarksRecorded(claim_id=claim_id, review=review, replaced=list(marked.replaced))


@router.post("/v1/claims/{claim_id:text}/withdraw", openapi_extra=takes(SignedNote))
def withdraw_claim(
    caller: ApiReviewer, claim_id: str, body: RawBody, context: WithContext
) -> Rechecked:
    """Take a claim out of every total and check."""
    stated = parse_body(SignedNote, body)
    by = caller.name or stated.by or ""
    rechecked = withdraw(context.store, claim_id, by=by, reason=stated.reason or "")
    return Rechecked(claim_id=claim_id, rechecked=rechecked)


@router.post("/v1/claims/{claim_id:text}/reinstate", openapi_extra=takes(SignedNote))
def reinstate_claim(
    caller: ApiReviewer, claim_id: str, body: RawBody, context: WithContext
) -> Rechecked:
    """Undo a withdrawal."""
    stated = parse_body(SignedNote, body)
    by = caller.name or stated.by or ""
    rechecked = undo_withdrawal(context.store, claim_id, by=by, reason=stated.reason)
    return Rechecked(claim_id=claim_id, rechecked=rechecked)


def _item_status(marked: MarkedItem) -> ItemStatus:
    item = marked.item
    return ItemStatus(
        stamp=marked.stamp,
        kind=item.kind,
        line=item.line,
        finding=item.check,
        verdict=item.verdict,
        amount_at_issue=item.at_issue,
        mark=marked.mark,
    )
