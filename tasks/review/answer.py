"""A person's reading of a line, which the next revision uses in place of the model's."""

import datetime as dt

from adapters.formats import Limits
from adapters.ledger import State, Store
from policy.claims.claim import MOST_UNITS
from policy.errors import ExpenseCheckError
from policy.results.result import Cause
from policy.review.answer import Answer
from policy.terms.categories import OTHER
from policy.terms.engagement import Engagement
from policy.text import normalise
from tasks.replay import WrongStateError, changed_error, look_up_unexpired
from tasks.status import open_claim


class InvalidAnswerError(ExpenseCheckError):
    """The answer does not fit the claim or its terms."""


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
    record = look_up_unexpired(store, claim_id)
    is_bound = revision is not None
    if is_bound and (record.state, record.revision) != (State.DONE, revision):
        raise changed_error(claim_id)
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
        seen, record = record, look_up_unexpired(store, claim_id)
        if is_bound or record.digest != seen.digest:
            raise changed_error(claim_id)
    return stated


def _category(typed: str, terms: Engagement) -> str:
    name = normalise(typed)
    category = name if terms.knows(name) else terms.category_for(name)
    if category is None:
        choices = ", ".join([*terms.categories, OTHER])
        raise InvalidAnswerError(f"{typed!r} is not a category; choose from {choices}")
    return category
