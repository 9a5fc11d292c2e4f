"""A page of Harvest's v2 expense list. One person's expenses on one project are a claim."""

from decimal import Decimal

from pydantic import BaseModel, ConfigDict

from adapters.formats.drafts import Draft
from adapters.formats.encoding import file_text
from adapters.formats.source import InputFile
from adapters.formats.vendors.conversion import (
    VendorImport,
    plain_amount,
    standard_unit,
    unreadable,
    vendor_format,
)
from adapters.formats.vendors.json_rows import sources, vendor_keys
from adapters.parsing.json_spans import members
from adapters.parsing.strict_json import load_json
from policy.errors import ErrorCode
from policy.fields import Date, Name, OptionalName, Source, Text, WholeNumber, validated
from policy.money import StatedAmount

_CHOICES = ("project.code", "project.name", "project.id", "client.name", "client.id")


class _Harvest(BaseModel):
    model_config = ConfigDict(defer_build=True)


class _Page(_Harvest):
    expenses: list[object]
    page: WholeNumber | None = None
    total_pages: WholeNumber | None = None
    next_page: WholeNumber | None = None
    links: dict[str, object] | None = None

    @property
    def is_last(self) -> bool:
        has_next = self.next_page or (self.links or {}).get("next")
        return not has_next and not (self.page and self.page < (self.total_pages or 0))


class _Named(_Harvest):
    id: Name
    name: OptionalName = None
    code: OptionalName = None
    currency: OptionalName = None


class _HarvestRecord(_Harvest):
    id: WholeNumber
    user: _Named
    project: _Named


class _Category(_Harvest):
    name: Text = ""
    unit_name: Text = ""


class _HarvestExpense(_HarvestRecord):
    client: _Named
    spent_date: Date
    expense_category: _Category
    total_cost: StatedAmount
    units: StatedAmount | None = None
    notes: Text = ""
    receipt: dict[str, object] | None = None
    billable: object = None

    @property
    def pages(self) -> Decimal | None:
        unit = self.expense_category.unit_name.strip().lower()
        is_in_pages = unit in {"page", "pages", "copy", "copies"}
        return abs(self.units) if is_in_pages and self.units else None

    @property
    def miles(self) -> Decimal | None:
        is_in_miles = self.expense_category.unit_name.strip().lower() in {"mi", "mile", "miles"}
        return abs(self.units) if is_in_miles and self.units else None

    @property
    def count(self) -> int | None:
        """The units, if they are what a schedule counts: nights are, and miles are not."""
        category = self.expense_category
        unit = category.unit_name.strip().lower().removesuffix("s")
        if self.units and unit == standard_unit(category.name) and self.units == int(self.units):
            return int(abs(self.units))
        return None

    def chosen(self, choice: str) -> str | None:
        owner, key = choice.split(".")
        value: str | None = getattr(getattr(self, owner), key)
        return value


def _recognises(file: InputFile) -> bool:
    return "expenses" in vendor_keys(file, hints=("spent_date", "total_entries"))


def _read(conversion: VendorImport) -> None:
    columns = {"matter": "project.code"} | conversion.chosen_columns()
    for name, choice in columns.items():
        if choice not in _CHOICES:
            raise unreadable("", f"--column {name}: give one of {', '.join(_CHOICES)}")
    text = file_text(conversion.file, conversion.options)
    data = load_json(text)
    page = validated(_Page, data, ErrorCode.MALFORMED)
    if not page.is_last:
        conversion.remark("", "this is not the last page; later pages' expenses are not in it")
    cited = sources(text, dict(members(text, text.index("{")))["expenses"], "expenses")
    places: dict[int, str] = {}
    lowest_ids: dict[tuple[str, str], int] = {}
    for row, source in zip(page.expenses, cited, strict=True):
        identity = validated(_HarvestRecord, row, ErrorCode.MALFORMED, at=source.place)
        owner = identity.user.id, identity.project.id
        draft = conversion.draft(owner, {"claimant": identity.user.name})
        # Harvest has no reports. An expense's id keeps one page's claim from replacing another's.
        lowest_ids[owner] = min(identity.id, lowest_ids.get(owner, identity.id))
        draft.header["claim_id"] = f"harvest-{lowest_ids[owner]}"
        with draft.reading_row(source.place):
            if places.setdefault(identity.id, source.place) != source.place:
                raise ValueError(f"the same id as {places[identity.id]}")
            expense = validated(_HarvestExpense, row, ErrorCode.INVALID_CLAIM, at=source.place)
            _add_expense(draft, expense, source, columns, conversion)


def _add_expense(
    draft: Draft,
    expense: _HarvestExpense,
    source: Source,
    columns: dict[str, str],
    conversion: VendorImport,
) -> None:
    draft.require_one_currency(expense.client.currency)
    draft.header.setdefault("client", expense.client.name)
    fields: dict[str, object] = {
        "line_id": str(expense.id),
        "date": expense.spent_date,
        "category": expense.expense_category.name,
        "units": expense.count,
        "amount": plain_amount(expense.total_cost),
        "receipt": bool(expense.receipt),
        "description": expense.notes,
    }
    facts = {"billable": expense.billable, "miles": expense.miles, "quantity": expense.pages}
    fields |= conversion.details(source.place, facts)
    draft.add_line(source, fields | {name: expense.chosen(key) for name, key in columns.items()})


HARVEST = vendor_format("harvest", _recognises, _read)
