"""A person's reading of a line, which the next revision uses in place of the model's."""

import datetime as dt
from dataclasses import dataclass, replace

from adapters.formats import Limits
from adapters.ledger import ClaimRecord, State, Store
from policy.claims.claim import MOST_UNITS, Claim, Line
from policy.errors import ExpenseCheckError
from policy.results.result import Cause
from policy.review.answer import Answer, LineStatement, Retractable, TakingBack, standing
from policy.terms.categories import OTHER, TREE
from policy.terms.engagement import Engagement
from policy.text import normalise
from tasks.replay import WrongStateError, changed_error, look_up_unexpired
from tasks.status import open_claim
from tasks.terms.codes import UnmappableCodeError, map_code


class InvalidAnswerError(ExpenseCheckError):
    """The answer does not fit the claim or its terms."""


@dataclass(frozen=True, slots=True)
class OpenLine:
    """A line that a person is about to say something of."""

    store: Store
    record: ClaimRecord
    is_bound: bool
    """The person named the revision that they saw."""
    claim: Claim
    terms: Engagement
    line: Line
    by: str

    @property
    def fingerprint(self) -> str:
        return self.claim.fingerprints()[self.line.line]

    def log(self, stated: LineStatement) -> None:
        """It is bound to the line's content, so a result published meanwhile does not spoil it."""
        store, record = self.store, self.record
        while not store.claims.rerun(record, Cause.ANSWERED, stated, only_if_done=self.is_bound):
            seen, record = record, look_up_unexpired(store, record.claim_id)
            if self.is_bound or record.digest != seen.digest:
                raise changed_error(record.claim_id)


def open_line(
    store: Store,
    limits: Limits,
    claim_id: str,
    number: int,
    by: str,
    revision: int | None,
    *,
    inline_terms: bool,
) -> OpenLine:
    if not by.strip():
        raise InvalidAnswerError("an answer needs the name of the person who gives it")
    record = look_up_unexpired(store, claim_id)
    is_bound = revision is not None
    if is_bound and (record.state, record.revision) != (State.DONE, revision):
        raise changed_error(claim_id)
    claim, terms = open_claim(store, limits, claim_id, inline_terms=inline_terms)
    if terms is None:
        raise WrongStateError(f"{claim_id} has no terms yet: register its engagement first")
    line = next((each for each in claim.lines if each.line == number), None)
    if line is None:
        raise InvalidAnswerError(f"{claim_id} has no line {number}")
    return OpenLine(store, record, is_bound, claim, terms, line, by.strip())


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
    remember: bool = False,
) -> Answer:
    """Log a person's reading of a line, and queue the claim for a new revision.

    `revision` is the result that the person saw. If the claim has moved on, nothing is logged.
    With `remember`, the terms map the line's code to this category from now on.
    """
    if not 0 <= units <= MOST_UNITS:
        raise InvalidAnswerError(f"units must be from 0 to {MOST_UNITS:,}")
    opened = open_line(store, limits, claim_id, line, by, revision, inline_terms=inline_terms)
    stated = Answer(
        line=line,
        fingerprint=opened.fingerprint,
        coded_category=opened.terms.category_for(opened.line.category),
        units=opened.line.units,
        description=opened.line.description,
        true_category=_category(category, opened.terms),
        covered_units=units,
        by=opened.by,
        at=dt.datetime.now(dt.UTC),
    )
    if remember:
        code, engagement_id = opened.line.category, opened.claim.engagement_id
        try:
            map_code(store, engagement_id, code, stated.true_category, by=opened.by)
        except UnmappableCodeError as error:
            raise InvalidAnswerError(str(error)) from None
        # Its own claim is being checked again, and is no longer at the revision that was seen.
        opened = replace(opened, record=look_up_unexpired(store, claim_id), is_bound=False)
    opened.log(stated)
    return stated


def take_back(
    store: Store,
    limits: Limits,
    claim_id: str,
    *,
    line: int,
    what: Retractable,
    by: str,
    revision: int | None = None,
    inline_terms: bool = True,
) -> None:
    """Log that a line's answer, or all that was supplied for it, no longer stands."""
    opened = open_line(store, limits, claim_id, line, by, revision, inline_terms=inline_terms)
    stands, fingerprint = standing(store.claims.answers(claim_id)), opened.fingerprint
    if not (stands.answers if what == "answer" else stands.supplied).get(fingerprint):
        nothing = "no answer" if what == "answer" else "no supplied value"
        raise InvalidAnswerError(f"line {line} of {claim_id} has {nothing} to take back")
    now = dt.datetime.now(dt.UTC)
    opened.log(
        TakingBack(line=line, fingerprint=fingerprint, taken_back=what, by=opened.by, at=now)
    )


def _category(typed: str, terms: Engagement) -> str:
    name = normalise(typed)
    category = name if terms.knows(name) else terms.finest_for(name)
    if category is None:
        choices = ", ".join([*(terms.categories | TREE), OTHER])
        raise InvalidAnswerError(f"{typed!r} is not a category; choose from {choices}")
    return category
