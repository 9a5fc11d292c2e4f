"""Terms as YAML that a person can edit, and that reads back to the same hash."""

import math
import re
from typing import Any

import yaml

from policy.terms.engagement import Engagement

_FIRST_KEYS = (
    *("engagement_id", "client", "extends", "terms_version", "matter", "matters", "start", "end"),
    *("currency", "category", "when", "reimbursable", "unit", "cap"),
)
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
    text: str = yaml.dump(
        stated_keys(terms),
        Dumper=_Dumper,
        sort_keys=False,
        allow_unicode=True,
        default_flow_style=None,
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
