"""Terms as YAML that a person can edit, and that reads back to the same hash."""

import math
import re
import textwrap
from typing import Any

import yaml
from pydantic_core import to_jsonable_python

from policy.letters.complete import REQUIRED_KEYS
from policy.letters.draft import TermsDraft
from policy.terms.engagement import Engagement

_FIRST_KEYS = (
    *("draft", "engagement_id", "client", "extends", "terms_version", "matter", "matters"),
    *("start", "end", "currency", "category", "when", "reimbursable", "unit", "cap"),
)
_DRAFT_HEADING = (
    "A draft. Read each term against its quote, and settle each UNSURE clause, which is not "
    "checked until you add it. Then: expensecheck terms add FILE --confirmed-by NAME"
)
_COMMENT_WIDTH = 98
_WITHOUT_SOURCES: Any = {table: {"__all__": {"source"}} for table in ("schedule", "firm_policy")}
_NOT_TEXT = re.compile(r"(?:null|Null|NULL|~|)\Z")
_REORDERS_TEXT = re.compile("[\u202a-\u202e\u2066-\u2069]")


class _Dumper(yaml.SafeDumper):
    """Our reader guesses no types, so only text that looks like null needs quotes."""

    yaml_implicit_resolvers: Any = {}  # noqa: RUF012 (PyYAML's own class variable)

    def represent_text(self, value: object) -> yaml.Node:
        text = str(value).lower() if isinstance(value, bool) else str(value)
        return self.represent_scalar(
            "tag:yaml.org,2002:str", text, style=None if text.isprintable() else '"'
        )


_Dumper.add_implicit_resolver("tag:yaml.org,2002:null", _NOT_TEXT, ["n", "N", "~", ""])
for _kind in (str, int, bool):
    _Dumper.add_representer(_kind, _Dumper.represent_text)


def terms_as_yaml(terms: Engagement) -> str:
    return _dumped(stated_keys(terms))


def draft_as_yaml(draft: TermsDraft) -> str:
    """What a person must settle stands in comments at the top, and a key's source above the key."""
    parts = [_comment(_DRAFT_HEADING)]
    for clause in draft.clauses:
        if clause.question:
            parts.append(f"#\n{_comment(f'UNSURE: {clause.question}')}")
            parts.append(_comment(str(clause.passage.basis), indent="  "))
    if notes := list(draft.notes()):
        parts += ["#\n", *(_comment(f"NOTE: {note}") for note in notes)]
    parts.append("\n")
    unset = dict.fromkeys(key for key in REQUIRED_KEYS if key not in draft.terms)
    for key, value in _in_order(unset | to_jsonable_python(draft.terms)).items():
        if key in draft.stated_in and key in ("engagement_id", "client", "end", "currency"):
            parts.append(_comment(str(draft.stated_in[key].basis)))
        if key in unset:
            parts.append(f"# {key}: (required: fill this in)\n")
        else:
            rows = [_in_order(row) for row in value] if key == "schedule" else value
            parts.append(_dumped({key: rows}, flow_style=False))
    return "".join(parts)


def _comment(text: str, indent: str = "") -> str:
    """A line break or a control character in a document must not end the comment."""
    printable = "".join(each if each.isprintable() else " " for each in text)
    lines = textwrap.wrap(
        printable,
        _COMMENT_WIDTH,
        initial_indent=indent,
        subsequent_indent="  ",
        break_on_hyphens=False,
    )
    return "".join(f"# {line}\n" for line in lines)


def _dumped(keys: dict[str, Any], flow_style: bool | None = None) -> str:
    text: str = yaml.dump(
        keys,
        Dumper=_Dumper,
        sort_keys=False,
        allow_unicode=True,
        default_flow_style=flow_style,
        width=math.inf,
    )
    # These stand only inside double quotes, where an escape means the same.
    return _REORDERS_TEXT.sub(lambda found: ascii(found[0])[1:-1], text)


def stated_keys(terms: Engagement) -> dict[str, Any]:
    """As JSON values, in the order that people write them, without the rows' places in a file."""
    stated = terms.model_dump(mode="json", exclude_unset=True, exclude=_WITHOUT_SOURCES)
    if "schedule" in stated:
        stated["schedule"] = [_in_order(row) for row in stated["schedule"]]
    return _in_order(stated)


def _in_order(stated: dict[str, Any]) -> dict[str, Any]:
    return {key: stated[key] for key in _FIRST_KEYS if key in stated} | stated
