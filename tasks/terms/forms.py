"""The forms in which terms are edited, in plain words."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal

from pydantic import BaseModel

from policy.terms.engagement import Engagement
from policy.terms.parameters import PARAMETERS, CeilingLimit
from policy.terms.rows import Reminder, ScheduleRow
from tasks.terms.fields import (
    AmountField,
    CapField,
    CheckField,
    CodeField,
    NamesField,
    PercentField,
    TermField,
    ThresholdField,
    YesNoField,
)

TermsPart = Literal["engagement", "row", "ceiling", "reminder"]


@dataclass(frozen=True, slots=True)
class TermsForm:
    model: type[BaseModel]
    listed_at: str
    """The path of the list that holds such parts. The engagement is in none."""
    groups: Mapping[str, tuple[TermField, ...]]
    """By heading."""
    required: tuple[str, ...]

    @property
    def fields(self) -> list[TermField]:
        return [each for group in self.groups.values() for each in group]


UNLISTED = {
    "ask": "Ask a reviewer",
    "not-reimbursable": "Not reimbursed",
    "reimbursable": "Reimbursed",
}
COUNTED_FROM = {
    "expense": "The day of the expense",
    "trip-end": "The end of the trip",
    "month-end": "The end of the month",
}
_YES_NO = {"yes": "Yes", "no": "No"}
_THRESHOLD = "An amount, “50 or more”, “always” or “never”"
_SEVERAL = "Put ; between several"
_LIMITS = (
    ThresholdField(
        "receipt_threshold", "Receipt needed above", _THRESHOLD, inclusive="receipt_from"
    ),
    ThresholdField(
        "approval_above", "Approval needed above", _THRESHOLD, inclusive="approval_from"
    ),
    PercentField("markup_up_to", "Markup allowed", "Such as 5%, or “none”"),
    YesNoField("caps_exclude_tax", "Caps are before tax", choices={"": "Not stated"} | _YES_NO),
)
_QUOTE = (
    TermField("basis.document", "Document"),
    TermField("basis.section", "Section"),
    TermField("basis.page", "Page"),
    TermField("basis.quote", "The clause's words", "Reviewers see these beside a line", "prose"),
)
_CHECKS = tuple(
    CheckField(f"audit.{name}", name.replace("-", " ").capitalize(), control="tick")
    for name, parameters in PARAMETERS.items()
    if name != "claim-age" and not any(x.is_required() for x in parameters.model_fields.values())
)

_ENGAGEMENT = {
    "The engagement": (
        TermField("engagement_id", "Engagement id", "As claims name it, such as ENG-77"),
        TermField("client", "Client"),
        CodeField("currency", "Currency", "Such as USD, EUR or GBP"),
        TermField("start", "First day", "Blank for no limit", "date"),
        TermField("end", "Last day", "Blank for no limit", "date"),
        TermField("matter", "Matter", "Blank for any matter"),
        NamesField("matters", "Further matters", _SEVERAL),
        TermField(
            "extends", "Standing guidelines", "They hold wherever these are silent", "guidelines"
        ),
        TermField("terms_version", "Name of this version", "Shown in results"),
    ),
    "For every expense": (
        *_LIMITS,
        TermField("unlisted", "A category with no row", choices={"": "Not stated"} | UNLISTED),
        TermField("audit.claim-age.days", "Days allowed to claim", "Blank for no deadline"),
        TermField(
            "audit.claim-age.from", "Counted from", choices={"": "Not stated"} | COUNTED_FROM
        ),
        AmountField("fees", "Fees", "Only for a ceiling that is a share of them"),
    ),
    "Audit checks": _CHECKS,
}
_ROW = {
    "The expense": (
        TermField("category", "Category", "Choose one, or type your own", "category"),
        YesNoField("reimbursable", "Reimbursed", choices=_YES_NO),
        CapField("cap", "Cap", "An amount, or “table: gsa”. Blank for no cap"),
        TermField("unit", "For each", "Such as night, person-day or mile. Blank for the usual"),
        YesNoField("advance_approval", "Always needs approval in advance", control="tick"),
        TermField("definition", "What it covers", "Only for a category of your own", "prose"),
    ),
    "Only when": (
        NamesField("when.city", "In these cities", _SEVERAL),
        NamesField("when.state", "In these states", _SEVERAL),
        NamesField("when.country", "In these countries", _SEVERAL),
        TermField("when.from", "From", control="date"),
        TermField("when.until", "Until", control="date"),
        NamesField("when.grade", "For these grades", _SEVERAL),
        NamesField("when.matter", "On these matters", _SEVERAL),
        AmountField("when.flight_hours_over", "Flight is over (hours)"),
        AmountField("when.flight_hours_at_least", "Flight is at least (hours)"),
        AmountField("when.distance_over", "Over (miles from base)"),
        AmountField("when.distance_at_least", "At least (miles from base)"),
        AmountField("when.miles_at_least", "Drive is at least (miles)"),
        AmountField("when.trip_days_over", "Trip is over (days)"),
    ),
    "Where it differs from every other expense": _LIMITS,
    "Where the client says so": _QUOTE,
}
_PER = {
    "": "The whole engagement",
    "year": "Each year",
    "month": "Each month",
    "claim": "Each claim",
}
_ANY_CATEGORY = TermField("category", "Category", "Blank for every expense", "category")
_CEILING = {
    "The most that expenses may come to": (
        AmountField("amount", "Amount"),
        PercentField("share_of_fees", "Or a share of the fees", "Such as 10%"),
        TermField("per", "For", choices=_PER),
        _ANY_CATEGORY,
        YesNoField("unless_approved", "An approved line may pass it", control="tick"),
    ),
    "Where the client says so": _QUOTE,
}
_REMINDER = {"What reviewers should bear in mind": (_ANY_CATEGORY, *_QUOTE)}

FORMS: dict[TermsPart, TermsForm] = {
    "engagement": TermsForm(Engagement, "", _ENGAGEMENT, ("engagement_id",)),
    "row": TermsForm(ScheduleRow, "schedule", _ROW, ("category",)),
    "ceiling": TermsForm(CeilingLimit, "audit.ceiling.limits", _CEILING, ()),
    "reminder": TermsForm(Reminder, "reminders", _REMINDER, ("basis.quote",)),
}
