"""Terms in plain words, each with the clause that it rests on."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from decimal import Decimal

from pydantic_core import to_jsonable_python

from policy.errors import CheckError
from policy.letters.assemble import assemble
from policy.letters.clauses import FoundClause
from policy.letters.figures import numbers_in
from policy.letters.rows import Keys
from policy.terms.basis import Basis
from policy.terms.categories import TREE
from policy.terms.rows import Term
from policy.terms.share import percent
from policy.terms.when import When
from policy.text import listed
from tasks.terms.editing import neighbour
from tasks.terms.fields import value_at
from tasks.terms.forms import COUNTED_FROM, FORMS, UNLISTED, TermsPart
from worker.web.board.labels import sentence

_ROW = re.compile(r"schedule\[(\d+)\](?:\.\w+)?")
_TOLD_APART = ("ceiling", "claim-age", "daily-total")


@dataclass(frozen=True, slots=True)
class ToldTerm:
    title: str
    says: list[str]
    bases: list[Basis]
    part: TermsPart = "engagement"
    index: int | None = None
    moves: tuple[str, ...] = ()
    caution: str = ""


def told(terms: Keys) -> dict[str, list[ToldTerm]]:
    """By heading."""
    return {
        "For every expense": [*_general(terms), *_checks(terms)],
        "By category": list(_rows(terms)),
        "Ceilings": list(_ceilings(terms)),
        "Reminders": list(_reminders(terms)),
    }


def suggestion(clause: FoundClause, terms: Keys) -> list[ToldTerm]:
    """What the clause would say if it were taken as it was read."""
    taken = clause.model_copy(update={"question": None})
    keys = to_jsonable_python(assemble([taken], terms.get("currency")).terms)
    keys["currency"] = terms.get("currency", "")
    return [each for group in told(keys).values() for each in group if each.bases]


def fault(error: CheckError, terms: Keys) -> str:
    """Why a draft is not yet valid, with rows and fields named as the page names them."""
    text = _ROW.sub(lambda x: f"the row “{_title(terms['schedule'][int(x[1])])}”", str(error))
    text = text.replace("schedule: this key is required", "add at least one row")
    text = text.replace("schedule lists", "the rows list").replace("`when`", "condition")
    for field in FORMS["engagement"].fields:
        text = text.replace(f"{field.path}: this key is required", f"fill in “{field.label}”")
    return sentence(text)


def _general(terms: Keys) -> Iterator[ToldTerm]:
    def term(title: str, says: str, name: Term) -> ToldTerm:
        return ToldTerm(
            title, [says], _bases(value_at(terms, f"basis_of.{name}") or terms.get("basis"))
        )

    if ends := [
        f"{word} {terms[key]}"
        for key, word in (("start", "from"), ("end", "until"))
        if terms.get(key)
    ]:
        yield term("Period", sentence(" ".join(ends)), "period")
    if matters := list(filter(None, [terms.get("matter"), *terms.get("matters", ())])):
        yield term("Matter", listed(matters, "or"), "matter")
    for name, title, says in _limits(terms, terms):
        yield term(title, says, name)
    if "unlisted" in terms or not terms.get("extends"):
        unlisted = UNLISTED[terms.get("unlisted", "not-reimbursable")]
        yield term("A category with no row", f"{unlisted}.", "unlisted")


def _limits(keys: Keys, terms: Keys) -> Iterator[tuple[Term, str, str]]:
    thresholds: tuple[tuple[Term, str, str], ...] = (
        ("receipt", "receipt_threshold", "A receipt"),
        ("approval", "approval_above", "Approval"),
    )
    for name, above, subject in thresholds:
        if (least := keys.get(f"{name}_from")) is not None:
            needed = f"needed for {_money(least, terms)} or more"
        elif keys.get(above) is not None:
            is_always = not Decimal(keys[above])
            needed = "always needed" if is_always else f"needed above {_money(keys[above], terms)}"
        elif above in keys:
            needed = "never needed"
        else:
            continue
        yield name, f"{name.capitalize()}s", f"{subject} is {needed}."
    if "markup_up_to" in keys:
        share = keys["markup_up_to"]
        yield (
            "markup",
            "Markup",
            f"Markup of up to {percent(Decimal(share))}." if share else "No markup.",
        )
    if "caps_exclude_tax" in keys:
        yield (
            "caps_exclude_tax",
            "Tax",
            f"Caps {'are before' if keys['caps_exclude_tax'] else 'include'} tax.",
        )


def _checks(terms: Keys) -> Iterator[ToldTerm]:
    audit = terms.get("audit", {})
    if (age := audit.get("claim-age")) is not None:
        start = COUNTED_FROM[age.get("from", "expense")].lower()
        says = f"Claim within {age.get('days', 60)} days of {start}."
        yield ToldTerm("Deadline", [says], _bases(age.get("basis")))
    if (daily := audit.get("daily-total")) is not None:
        caps = [
            f"{x}: up to {_money(cap, terms)} a day." for x, cap in daily.get("caps", {}).items()
        ]
        yield ToldTerm("Daily total", caps or ["Checked."], _bases(daily.get("basis")))
    if others := [name.replace("-", " ") for name in audit if name not in _TOLD_APART]:
        yield ToldTerm("Audit checks", [sentence(", ".join(others))], [])
    if firm := [x for x in terms.get("firm_policy", ()) if x.get("cap")]:
        yield ToldTerm(
            "The firm's own caps",
            [f"{x['category']}: {_money(x['cap'], terms)}." for x in firm],
            [],
        )


def _rows(terms: Keys) -> Iterator[ToldTerm]:
    rows = terms.get("schedule", [])
    for index, row in enumerate(rows):
        says = [_allowance(row, terms), *(words for _, _, words in _limits(row, terms))]
        says += ["Needs approval in advance."] if row.get("advance_approval") else []
        says += [sentence(f"Covers {row['definition']}")] if row.get("definition") else []
        bases = _bases(row.get("basis"), *row.get("basis_of", {}).values())
        moves = tuple(x for x in ("up", "down") if neighbour(rows, index, x) is not None)
        yield ToldTerm(_title(row), says, bases, "row", index, moves, _caution(row, bases))


def _title(row: Keys) -> str:
    name = row["category"].replace("-", " ").capitalize()
    return f"{name} {When.model_validate(row.get('when') or {})}".strip()


def _allowance(row: Keys, terms: Keys) -> str:
    cap = row.get("cap")
    if not row["reimbursable"]:
        return "Not reimbursed."
    if cap is None:
        return "Reimbursed, with no cap."
    if isinstance(cap, dict):
        return f"Up to the rate in the table “{cap['table']}”."
    unit = row.get("unit") or (row["category"] in TREE and TREE[row["category"]].unit)
    return f"Up to {_money(cap, terms)} for each {unit or 'line'}."


def _caution(row: Keys, bases: list[Basis]) -> str:
    """After an edit, the old clause would be quoted for a cap that it does not give."""
    printed = {x.number for basis in bases for x in numbers_in(basis.quote or "")}
    if not (row["reimbursable"] and isinstance(row.get("cap"), str) and printed):
        return ""
    is_printed = printed & {Decimal(row["cap"]), Decimal(row["cap"]) * 100}
    return "" if is_printed else "The quoted words do not give this cap."


def _ceilings(terms: Keys) -> Iterator[ToldTerm]:
    for index, limit in enumerate(value_at(terms, "audit.ceiling.limits") or ()):
        share, per = limit.get("share_of_fees"), limit.get("per", "engagement")
        size = f"{percent(Decimal(share))} of the fees" if share else _money(limit["amount"], terms)
        unless = ", unless approved" if limit.get("unless_approved") else ""
        says = f"At most {size} for {'the' if per == 'engagement' else 'each'} {per}{unless}."
        yield ToldTerm(_subject(limit), [says], _bases(limit.get("basis")), "ceiling", index)


def _reminders(terms: Keys) -> Iterator[ToldTerm]:
    for index, each in enumerate(terms.get("reminders", ())):
        yield ToldTerm(_subject(each), [], _bases(each["basis"]), "reminder", index)


def _subject(keys: Keys) -> str:
    return _title(keys) if keys.get("category") else "Every expense"


def _bases(*stated: Keys | None) -> list[Basis]:
    return list(dict.fromkeys(Basis.model_validate(each) for each in stated if each))


def _money(amount: str, terms: Keys) -> str:
    return f"{Decimal(amount):,f} {terms.get('currency', '')}".strip()
