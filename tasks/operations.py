"""What people and systems ask of a running service. Commands are thin layers over these."""

import datetime as dt
import time
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice

from adapters.formats import Limits, parse_claim
from adapters.ledger import ClaimFilter, ClaimRecord, State, Store
from adapters.ledger.inbox import Acknowledgement
from policy.claims.claim import MOST_UNITS, Claim
from policy.errors import ExpenseCheckError
from policy.results.result import Cause
from policy.review.answer import Answer
from policy.terms.categories import OTHER
from policy.terms.engagement import Engagement
from policy.text import normalise
from tasks.intake import admit

_SUBMIT_BATCH = 100
_POLL_SECONDS = 0.1


class UnknownClaimError(ExpenseCheckError):
    def __init__(self, claim_id: str) -> None:
        super().__init__(f"no claim has the id {claim_id}")


class WrongStateError(ExpenseCheckError):
    """The claim is not, or no longer, in a state that allows this."""


class InvalidAnswerError(ExpenseCheckError):
    """The answer does not fit the claim or its terms."""


@dataclass(frozen=True, slots=True)
class Registration:
    engagement_id: str
    woken: int
    rechecked: int


def submit(
    store: Store, payloads: Iterable[bytes], limits: Limits, *, sender: str | None = None
) -> list[Acknowledgement]:
    """Append to the stream as any producer does, and admit at once so the sender hears back."""
    receipts: list[Acknowledgement] = []
    remaining = iter(payloads)
    while batch := list(islice(remaining, _SUBMIT_BATCH)):
        receipts += admit(store, store.inbox.append(batch, sender or ""), limits)
    return receipts


def wait_for(
    store: Store, claim_ids: Sequence[str], timeout: float | None
) -> Iterator[ClaimRecord]:
    """Each claim's record in order, once it is done or failed, or as it stands at the timeout."""
    deadline = float("inf") if timeout is None else time.monotonic() + timeout
    for claim_id in claim_ids:
        while not (record := look_up(store, claim_id)).state.is_final:
            if time.monotonic() >= deadline:
                break
            time.sleep(_POLL_SECONDS)
        yield record


def look_up(store: Store, claim_id: str) -> ClaimRecord:
    record = store.claims.get(claim_id)
    if record is None:
        raise UnknownClaimError(claim_id)
    return record


def open_claim(
    store: Store, limits: Limits, claim_id: str, *, inline_terms: bool = True
) -> tuple[Claim, Engagement | None]:
    """The claim as it was last sent, and the terms that now govern it."""
    claim = parse_claim(store.claims.payload(claim_id) or b"", limits)
    inline = claim.engagement if inline_terms else None
    return claim, store.terms.get(claim.engagement_id) or inline


def replay(store: Store, claim_id: str, *, force: bool = False) -> None:
    record = _with_input(store, claim_id)
    if not record.state.is_final:
        raise WrongStateError(f"{claim_id} is {record.state}: it will finish without a replay")
    if record.state is State.DONE and not force:
        raise WrongStateError(f"{claim_id} is done: only a forced replay (--force) revises it")
    _rerun(store, record, Cause.REPLAYED)


def replay_failed(store: Store) -> list[str]:
    failed = store.claims.find(ClaimFilter(states=[State.FAILED]))
    return [record.claim_id for record in failed if store.claims.rerun(record, Cause.REPLAYED)]


def discard(store: Store, claim_id: str) -> None:
    if not store.claims.discard(claim_id):
        state = look_up(store, claim_id).state
        raise WrongStateError(f"{claim_id} is {state}: only a failed claim can be discarded")


def answer(
    store: Store,
    limits: Limits,
    claim_id: str,
    *,
    line: int,
    category: str,
    units: int,
    by: str,
    revision: int | None = None,
    inline_terms: bool = True,
) -> Answer:
    """Log a person's reading of a line, and queue the claim for a new revision.

    `revision` is the result that the person saw. If the claim has moved on, nothing is logged.
    """
    if not by.strip():
        raise InvalidAnswerError("an answer needs the name of the person who gives it")
    if not 0 <= units <= MOST_UNITS:
        raise InvalidAnswerError(f"units must be from 0 to {MOST_UNITS:,}")
    record = _with_input(store, claim_id)
    is_bound = revision is not None
    if is_bound and (record.state, record.revision) != (State.DONE, revision):
        raise _changed(claim_id)
    claim, terms = open_claim(store, limits, claim_id, inline_terms=inline_terms)
    if terms is None:
        raise WrongStateError(f"{claim_id} has no terms yet: register its engagement first")
    answered = next((each for each in claim.lines if each.line == line), None)
    if answered is None:
        raise InvalidAnswerError(f"{claim_id} has no line {line}")
    stated = Answer(
        line=line,
        fingerprint=claim.fingerprints()[line],
        coded_category=terms.category_for(answered.category),
        units=answered.units,
        description=answered.description,
        true_category=_category(category, terms),
        covered_units=units,
        by=by.strip(),
        at=dt.datetime.now(dt.UTC),
    )
    # The answer is bound to the line's content, so a result published meanwhile does not spoil it.
    while not store.claims.rerun(record, Cause.ANSWERED, stated, only_if_done=is_bound):
        seen, record = record, _with_input(store, claim_id)
        if is_bound or record.digest != seen.digest:
            raise _changed(claim_id)
    return stated


def register_terms(
    store: Store, engagements: Sequence[Engagement], *, recheck: bool = False
) -> list[Registration]:
    named = {terms.engagement_id: terms for terms in engagements if terms.engagement_id}
    if len(named) < len(engagements):
        raise ExpenseCheckError("each engagement needs an engagement_id of its own")
    woken = {name: store.terms.add(name, terms) for name, terms in named.items()}
    rechecked = dict.fromkeys(named, 0)
    for record in store.claims.find(ClaimFilter(states=[State.DONE])) if recheck else ():
        name = record.engagement_id or ""
        result = record.result if name in named else None
        if result and result.provenance.terms_sha256 != named[name].sha256:
            rechecked[name] += store.claims.rerun(record, Cause.TERMS_CHANGED)
    return [Registration(name, woken[name], rechecked[name]) for name in named]


def _category(given: str, terms: Engagement) -> str:
    name = normalise(given)
    category = name if terms.knows(name) else terms.category_for(name)
    if category is None:
        choices = ", ".join([*terms.categories, OTHER])
        raise InvalidAnswerError(f"{given!r} is not a category; choose from {choices}")
    return category


def _with_input(store: Store, claim_id: str) -> ClaimRecord:
    record = look_up(store, claim_id)
    if record.expired:
        raise WrongStateError(f"{claim_id} is past its retention: its input is no longer kept")
    return record


def _rerun(store: Store, seen: ClaimRecord, cause: Cause) -> None:
    if not store.claims.rerun(seen, cause):
        raise _changed(seen.claim_id)


def _changed(claim_id: str) -> WrongStateError:
    return WrongStateError(f"{claim_id} has changed: look at it again")
