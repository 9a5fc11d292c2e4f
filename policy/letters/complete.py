"""The last step: terms that are sure to load, and a list of what the documents leave unsaid."""

from collections.abc import Iterator, Mapping, Sequence

from policy.errors import CheckError, ErrorCode, UsageError
from policy.fields import validated
from policy.letters.assemble import AssembledTerms, assemble
from policy.letters.clauses import FoundClause
from policy.letters.rows import Keys
from policy.terms.categories import lineage
from policy.terms.engagement import Engagement
from policy.terms.extending import KEYS_OF

REQUIRED_KEYS = ("engagement_id", "currency")
_NOT_GIVEN = ("draft", "schedule", "basis", "basis_of", "reminders")
# Until the currency is known, amounts are tried in one with a hundred minor units.
_STAND_INS: Keys = {"currency": "USD", "unlisted": "ask", "receipt_threshold": None}


def given_keys(given: Mapping[str, str]) -> Keys:
    """What a person has set. It is checked before any document is read."""
    keys = {key: None if value == "null" else value for key, value in given.items()}
    if refused := next((key for key in _NOT_GIVEN if key in keys), None):
        raise UsageError(f"{refused} cannot be set: it is drafted from the documents")
    terms = _as_given(keys)
    return {key: getattr(terms, key) for key in keys}


def assemble_valid(clauses: Sequence[FoundClause], currency_code: str | None) -> AssembledTerms:
    """A clause that would make the terms invalid becomes a question, so the rest still stand."""
    assembled = assemble(clauses, currency_code)
    if not _fault(assembled.terms, currency_code):
        return assembled
    return assemble(_admitted([], assembled.clauses, currency_code), currency_code)


def _admitted(
    kept: list[FoundClause], more: list[FoundClause], currency_code: str | None
) -> list[FoundClause]:
    """By halves, since assembling is slow and faults are few."""
    fault = _fault(assemble([*kept, *more], currency_code).terms, currency_code)
    if not fault:
        return [*kept, *more]
    if half := len(more) // 2:
        return _admitted(_admitted(kept, more[:half], currency_code), more[half:], currency_code)
    question = f"This cannot be a term as it was read ({fault}). How should it be stated?"
    return [*kept, *(clause.unsure(question) for clause in more)]


def with_given(drafted: Keys, given: Keys) -> Keys:
    """A person's key replaces the documents', and their clause is then no longer its basis."""
    terms, bases = dict(drafted), dict(drafted["basis_of"]) if "basis_of" in drafted else {}
    for term, keys in KEYS_OF.items():
        is_given = not keys.isdisjoint(given)
        is_inherited = given.get("extends") and term not in bases
        if is_given:
            bases.pop(term, None)
        if (is_given and term != "period") or is_inherited:
            terms = {key: value for key, value in terms.items() if key not in keys}
    terms = {**terms, **given, "basis_of": bases, "draft": True}
    if not bases:
        del terms["basis_of"]
    _as_given(terms)
    return terms


def unsaid(terms: Keys) -> Iterator[str]:
    """Of the terms, so a point may yet be settled by one of the unsure clauses."""
    yield from _unsaid_of_the_engagement(terms)
    yield from _unsaid_of_expenses(terms)


def _unsaid_of_the_engagement(terms: Keys) -> Iterator[str]:
    for key in REQUIRED_KEYS:
        if not terms.get(key):
            yield f"No {key} is plainly stated. The terms cannot be used until it is set."
    if not (terms.get("start") or terms.get("end")):
        yield "No period is plainly stated, so a line of any date passes."
    elif not terms.get("end"):
        yield "No last day is plainly stated, so no line is too late."
    if not (terms.get("matter") or terms.get("matters")):
        yield "No one matter is plainly stated, so a line for any matter passes."


def _unsaid_of_expenses(terms: Keys) -> Iterator[str]:
    rows = terms.get("schedule", ())
    if not rows:
        yield "No term was drafted for any category of expense."
    if all(each.get(key) is None for each in (terms, *rows) for key in KEYS_OF["receipt"]):
        yield "No receipt rule was drafted, so no line needs a receipt."
    for category in ("hotel", "meals"):
        limited = (row for row in rows if row.get("cap") is not None or not row["reimbursable"])
        if not any(category in lineage(row["category"]) for row in limited):
            yield f"No cap for {category} was drafted."
    if terms.get("unlisted") == "ask":
        yield "Nothing rules out other expenses, so a category with no row gets a question."


def _as_given(keys: Keys) -> Engagement:
    try:
        return validated(Engagement, _STAND_INS | keys, ErrorCode.INVALID_TERMS)
    except CheckError as error:
        raise UsageError(f"what was set cannot be used: {error}") from None


def _fault(terms: Keys, currency_code: str | None) -> str | None:
    currency = {"currency": currency_code} if currency_code else {}
    try:
        validated(Engagement, _STAND_INS | terms | currency, ErrorCode.INVALID_TERMS)
    except CheckError as error:
        return error.message
    return None
