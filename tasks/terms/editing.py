"""Editing, adding, moving and removing the parts of a draft's terms."""

from collections.abc import Iterator, Mapping
from copy import deepcopy
from typing import Literal

from pydantic import ValidationError

from policy.errors import ExpenseCheckError
from policy.letters.merging import with_row
from policy.letters.rows import Keys
from policy.letters.working import WorkingDraft
from policy.terms.basis import Basis
from policy.terms.categories import FINEST_BY_NAME
from policy.terms.extending import KEYS_OF
from policy.text import normalise
from tasks.terms.drafts import DraftError
from tasks.terms.fields import put, remove, value_at
from tasks.terms.forms import FORMS, TermsForm, TermsPart
from tasks.terms.settling import marked

Move = Literal["up", "down", "remove"]

_REQUIRED = "this is needed"
_DEADLINE = "audit.claim-age.days"
_CITED_AT = [
    *((names, f"basis_of.{term}") for term, names in KEYS_OF.items()),
    (frozenset({_DEADLINE}), "audit.claim-age.basis"),
]


class FormError(ExpenseCheckError):
    def __init__(self, faults: Mapping[str, str]) -> None:
        super().__init__("; ".join(faults.values()))
        self.faults = faults
        """By the path of a field, or under "" for the form as a whole."""


def part_of(draft: WorkingDraft, part: TermsPart, index: int | None, clause: str = "") -> Keys:
    """As it stands. With no index it is a new one, which cites the clause that it settles."""
    if part == "engagement":
        return deepcopy(draft.terms)
    if index is not None:
        return _listed(draft, part, index)[index]
    new: Keys = {"reimbursable": True, "cap": None} if part == "row" else {}
    if found := draft.clauses.get(clause):
        new["basis"] = found.passage.basis.model_dump(exclude_none=True)
        named = [*found.categories, *(name for x in found.statements for name in x.categories)]
        new |= {"category": named[0]} if named else {}
    return new


def edit(
    draft: WorkingDraft,
    part: TermsPart,
    index: int | None,
    typed: Mapping[str, str],
    clause: str = "",
) -> WorkingDraft:
    """Only what was typed differently changes, so keys that the form lacks are kept."""
    keys = _filled(FORMS[part], part_of(draft, part, index, clause), typed, draft.terms)
    if clause in draft.unsettled:
        if part == "engagement":
            _cite(keys, draft.terms, draft.clauses[clause].passage.basis)
        draft = marked(draft, clause, "written")
    if part == "engagement":
        return draft.but(terms=keys)
    parts = _listed(draft, part, index)
    if index is not None:
        parts[index] = keys
    else:
        parts = with_row(parts, keys) if part == "row" else [*parts, keys]
    return _with_list(draft, part, parts)


def arrange(draft: WorkingDraft, part: TermsPart, index: int, move: Move) -> WorkingDraft:
    """Order matters only within a category, so a row changes places with the next of its own."""
    parts = _listed(draft, part, index)
    if move == "remove":
        del parts[index]
    elif (other := neighbour(parts, index, move)) is not None:
        parts[index], parts[other] = parts[other], parts[index]
    return _with_list(draft, part, parts)


def neighbour(parts: list[Keys], index: int, move: Move) -> int | None:
    places = range(index - 1, -1, -1) if move == "up" else range(index + 1, len(parts))
    return next(
        (n for n in places if parts[n].get("category") == parts[index].get("category")), None
    )


def _listed(draft: WorkingDraft, part: TermsPart, index: int | None) -> list[Keys]:
    if part == "engagement":
        raise DraftError("the engagement cannot be moved or removed")
    parts: list[Keys] = deepcopy(value_at(draft.terms, FORMS[part].listed_at) or [])
    if index is not None and not 0 <= index < len(parts):
        raise DraftError(f"the draft has no such {part}")
    return parts


def _with_list(draft: WorkingDraft, part: TermsPart, parts: list[Keys]) -> WorkingDraft:
    terms = deepcopy(draft.terms)
    if parts:
        put(terms, FORMS[part].listed_at, parts)
    else:
        remove(terms, "audit.ceiling" if part == "ceiling" else FORMS[part].listed_at)
    return draft.but(terms=terms)


def _filled(form: TermsForm, before: Keys, typed: Mapping[str, str], terms: Keys) -> Keys:
    keys, faults = deepcopy(before), {}
    currency = typed.get("currency", terms.get("currency", "")).strip().upper()
    for field in form.fields:
        text = typed.get(field.path, "").strip().replace("\r\n", "\n")
        if not text and field.path in form.required:
            faults[field.path] = _REQUIRED
        elif text != field.shown(before):
            try:
                field.write(
                    keys, _category(text, terms) if field.control == "category" else text, currency
                )
            except ValueError as error:
                faults[field.path] = str(error)
    if value_at(before, _DEADLINE) is not None and value_at(keys, _DEADLINE) is None:
        remove(keys, "audit.claim-age")  # Or its other keys would keep it on, at the default.
    if keys.get("reimbursable"):
        keys.setdefault("cap", None)
    if faults := dict(_faults(form, keys)) | faults:
        raise FormError(faults)
    return keys


def _cite(keys: Keys, before: Keys, basis: Basis) -> None:
    """The clause that is being settled becomes the basis of each general term that changed."""
    for names, place in _CITED_AT:
        values = [(value_at(keys, name), value_at(before, name)) for name in names]
        if any(new != old for new, old in values) and any(new is not None for new, _ in values):
            put(keys, place, basis.model_dump(exclude_none=True))


def _category(typed: str, terms: Keys) -> str:
    """ "Lodging" is `hotel`, unless the terms have a row of that very name."""
    name = normalise(typed)
    is_own = any(row["category"] == name for row in terms.get("schedule", ()))
    return name if is_own else FINEST_BY_NAME.get(name, name or typed)


def _faults(form: TermsForm, keys: Keys) -> Iterator[tuple[str, str]]:
    if not form.listed_at:
        # What is wrong with a row is mended in another form, and must not hold this one up.
        elsewhere = ("schedule", "reminders", "firm_policy", "category_map")
        keys = deepcopy({k: v for k, v in keys.items() if k not in elsewhere})
        remove(keys, "audit.ceiling")
        keys["schedule"] = [{"category": "hotel", "reimbursable": False}]
    try:
        form.model.model_validate(keys)
    except ValidationError as error:
        for each in error.errors():
            place = ".".join(map(str, each["loc"]))
            paths = (x.path for x in form.fields if f"{place}.".startswith(f"{x.path}."))
            message = each["msg"].removeprefix("Value error, ")
            yield next(paths, ""), _REQUIRED if each["type"] == "missing" else message
