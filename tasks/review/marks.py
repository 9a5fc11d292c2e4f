"""Marking items as upheld, set aside or asked, and undoing that."""

import datetime as dt
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

from adapters.ledger import ClaimRecord, State, Store
from policy.errors import ExpenseCheckError
from policy.review.marks import Mark, MarkedItem, Marking, Review
from tasks.replay import WrongStateError, look_up_unexpired
from tasks.review.answer import InvalidAnswerError

LONGEST_NAME = 200
LONGEST_REASON = 2000


@dataclass(frozen=True, slots=True)
class Marked:
    review: Review
    """As the marks leave it."""
    markings: Sequence[Marking]
    replaced: Sequence[Marking]
    """The marks that stood on those items before."""


def review_of(store: Store, record: ClaimRecord) -> Review | None:
    """None unless the claim has a result."""
    if (result := record.result) is None:
        return None
    has_had_items = result.needs_review or result.revision > 1
    return Review.of(result, store.claims.markings(record.claim_id) if has_had_items else ())


def mark(
    store: Store,
    claim_id: str,
    given: Mark,
    *,
    by: str,
    reason: str | None = None,
    line: int | None = None,
    finding: str | None = None,
    stamps: Sequence[str] = (),
) -> Marked:
    """Mark a line, a check's findings (with `line`, those that name it), or items by their stamps.

    A stamp is an item as the person saw it. If any has changed or been marked since, none is.
    """
    by, reason = _signed_mark(given, by, reason)
    if bool(stamps) == (line is not None or finding is not None):
        raise InvalidAnswerError("say what to mark: a line, a finding, or else items")
    while True:
        change = store.claims.last_change(claim_id)
        record = look_up_unexpired(store, claim_id)
        if (result := record.result) is None:
            raise WrongStateError(f"{claim_id} is {record.state}: it has no result to mark")
        log = store.claims.markings(claim_id)
        before = Review.of(result, log)
        stamps = stamps or _stamps_named(before, line, finding)
        chosen = _still_as_seen(before, stamps)
        markings = [_marking(before, each, given, by, reason) for each in chosen]
        after = Review.of(result, [*log, *markings])
        if store.claims.record_review(record, change, markings, State.DONE, after):
            replaced = [x.marking for x in chosen if x.marking and x.mark is not Mark.OPEN]
            return Marked(after, markings, replaced)


def mark_many(
    store: Store,
    stamps: Mapping[str, Sequence[str]],
    given: Mark,
    *,
    by: str,
    reason: str | None = None,
) -> dict[str, Marked | ExpenseCheckError]:
    """`stamps` and the outcomes are by claim. One that has moved on does not hold up the rest."""
    _signed_mark(given, by, reason)
    outcomes: dict[str, Marked | ExpenseCheckError] = {}
    for claim_id, seen in stamps.items():
        try:
            outcomes[claim_id] = mark(store, claim_id, given, by=by, reason=reason, stamps=seen)
        except ExpenseCheckError as error:
            outcomes[claim_id] = error
    return outcomes


def signed(by: str, reason: str | None) -> tuple[str, str | None]:
    """A name and a reason, as they are logged."""
    by, reason = by.strip(), (reason or "").strip()
    if not by:
        raise InvalidAnswerError("give your name: it is recorded")
    for what, text, most in (("name", by, LONGEST_NAME), ("reason", reason, LONGEST_REASON)):
        if len(text) > most:
            raise InvalidAnswerError(f"the {what} is longer than {most:,} characters")
        if text.encode(errors="ignore").decode() != text:
            raise InvalidAnswerError(f"the {what} is not valid UTF-8")
    return by, reason or None


def _signed_mark(given: Mark, by: str, reason: str | None) -> tuple[str, str | None]:
    by, reason = signed(by, reason)
    if given is Mark.SET_ASIDE and not reason:
        raise InvalidAnswerError("give a reason for setting it aside")
    return by, reason


def _stamps_named(review: Review, line: int | None, finding: str | None) -> list[str]:
    stamps = [x.stamp for x in review.items if x.item.is_named_by(line, finding)]
    if not stamps:
        wanted = f"no finding {finding!r:.60}" if finding is not None else "nothing to mark"
        where = "" if line is None else f" on line {line}"
        names = ", ".join(dict.fromkeys(each.item.name for each in review.items))
        others = f"; its items are {names}" if names else ""
        raise InvalidAnswerError(f"{review.result.claim_id} has {wanted}{where}{others}")
    return stamps


def _still_as_seen(review: Review, stamps: Iterable[str]) -> list[MarkedItem]:
    claim_id, by_id = review.result.claim_id, {each.item.id: each for each in review.items}
    chosen = []
    for stamp in dict.fromkeys(stamps):
        now = by_id.get(stamp.partition(".")[0])
        if now and now.stamp == stamp:
            chosen.append(now)
        elif now and now.marking:
            raise WrongStateError(
                f"{now.marking.by} has just marked {now.item.name} of {claim_id} as {now.mark}, "
                "so your mark was not recorded: look at it again"
            )
        else:
            raise WrongStateError(
                f"{claim_id} has changed, so your mark was not recorded: look at it again"
            )
    return chosen


def _marking(
    review: Review, chosen: MarkedItem, given: Mark, by: str, reason: str | None
) -> Marking:
    item = chosen.item
    return Marking(
        item=item.id,
        kind=item.kind,
        line=item.line,
        finding=item.check,
        verdict=item.verdict,
        amount_at_issue=item.at_issue,
        currency=review.result.currency,
        revision=review.result.revision,
        mark=given,
        reason=reason,
        by=by,
        at=dt.datetime.now(dt.UTC),
    )
