"""Settling the clauses that drafting was unsure of."""

from collections.abc import Iterable
from typing import Literal

from pydantic_core import to_jsonable_python

from policy.letters.assemble import assemble
from policy.letters.clauses import FoundClause
from policy.letters.merging import merged
from policy.letters.working import Settlement, WorkingDraft
from tasks.terms.drafts import DraftError

Decision = Literal["suggestion", "reminder", "no-term", "reopen"]


def settle(draft: WorkingDraft, keys: Iterable[str], decision: Decision) -> WorkingDraft:
    for key in keys:
        if decision == "reopen":
            draft = draft.but(settled={k: v for k, v in draft.settled.items() if k != key})
            continue
        if key not in draft.unsettled:
            raise DraftError("that clause is settled already")
        if decision == "suggestion":
            draft = _with_suggestion(draft, key)
        elif decision == "reminder":
            reminder = draft.clauses[key].model_copy(update={"question": None, "statements": ()})
            draft = _with_difference(draft, [], [reminder])
        draft = marked(draft, key, decision)
    return draft


def marked(draft: WorkingDraft, key: str, settlement: Settlement) -> WorkingDraft:
    return draft.but(settled=draft.settled | {key: settlement})


def has_suggestion(draft: WorkingDraft, clause: FoundClause) -> bool:
    """Some cannot be taken as they stand, such as a cap in another currency."""
    alone = assemble([_taken(clause)], draft.terms.get("currency"))
    return alone.clauses[0].status == "drafted"


def _with_suggestion(draft: WorkingDraft, key: str) -> WorkingDraft:
    if not draft.clauses[key].statements:
        raise DraftError("that clause has no suggestion")
    standing = [
        _taken(clause)
        for each, clause in draft.clauses.items()
        if clause.status == "drafted" or draft.settled.get(each) == "suggestion"
    ]
    return _with_difference(draft, standing, [*standing, _taken(draft.clauses[key])])


def _with_difference(
    draft: WorkingDraft, before: list[FoundClause], after: list[FoundClause]
) -> WorkingDraft:
    old, new = (assemble(clauses, draft.terms.get("currency")) for clauses in (before, after))
    if question := new.clauses[-1].question:
        raise DraftError(f"the suggestion cannot be taken. {question}")
    return draft.but(terms=merged(draft.terms, *to_jsonable_python([old.terms, new.terms])))


def _taken(clause: FoundClause) -> FoundClause:
    return clause.model_copy(update={"question": None})
