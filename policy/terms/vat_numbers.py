"""The form and check digits of a VAT number. They do not prove that anyone is registered."""

import re
from typing import Annotated

from babel import Locale
from pydantic import AfterValidator

_MODULE_FOR = {"EL": "GR", "XI": "GB"}


def passes(number: str, country: str | None) -> bool | None:
    """None if its country is not known, or has no rule. `country` stands in for a prefix."""
    from stdnum import vatin

    if vatin.is_valid(number) or (country and vatin.is_valid(country + number)):
        return True
    if not re.search("[0-9]", number):
        return False
    if not re.match("[A-Z]{2}", prefix := number[:2].upper()):
        return False if country else None
    return None if prefix in Locale("en").territories and not _has_rule(prefix) else False


def _has_rule(country: str) -> bool:
    from stdnum.util import get_cc_module

    return get_cc_module(_MODULE_FOR.get(country, country), "vat") is not None


def _country(stated: str) -> str:
    code = stated.strip().upper()
    if not (re.fullmatch("[A-Z]{2}", code) and _has_rule(code)):
        raise ValueError(f"{stated!r:.20} is not the prefix of a known VAT number, such as GB")
    return code


VatCountry = Annotated[str, AfterValidator(_country)]
