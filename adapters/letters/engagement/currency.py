"""The currency of an engagement's limits."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from textwrap import shorten

from adapters.letters.engagement.dollars import home_dollar
from adapters.letters.engagement.stated import StatedKey
from adapters.parsing.currencies import RECEIPT_CURRENCY, currencies_of
from policy.letters.document import Passage

_BESIDE_A_NUMBER = re.compile(rf"({RECEIPT_CURRENCY}) ?(?=[0-9])|(?<=[0-9]) ?({RECEIPT_CURRENCY})")
_CURRENCY_NAMES = {
    "USD": r"(?:U\.?S\.?|United States) (?:dollars|currency|funds)",
    "CAD": "Canadian (?:dollars|currency|funds)",
    "AUD": "Australian dollars",
    "NZD": "New Zealand dollars",
    "SGD": "Singapore dollars",
    "HKD": "Hong Kong dollars",
    "GBP": "sterling",
    "EUR": "euros?",
    "CHF": "Swiss francs",
}
_NAMED = re.compile(
    "|".join(rf"\b(?P<{code}>{code}|(?i:{name}))\b" for code, name in _CURRENCY_NAMES.items())
)
_LEAD_OVER_OTHER_CURRENCIES = 3
_LONGEST_REASON = 200


def currency_of(limits: Sequence[Passage], everything: Sequence[Passage]) -> StatedKey | None:
    """A bare "$" is the one dollar that the documents name, or else that of their country."""
    signs = list(_signs(limits)) or list(_signs(everything))
    named = [
        ((x.lastgroup or "",), each) for each in everything for x in _NAMED.finditer(each.text)
    ]
    certain = [(codes[0], at) for codes, at in (*named, *_signs(everything)) if len(codes) == 1]
    home = home_dollar([each for each in everything if not any(_signs([each]))])
    first_uses = dict(reversed(signs or named))
    meanings = {codes: _meaning(codes, at, certain, home) for codes, at in first_uses.items()}
    meant = [meanings[codes] for codes, _ in signs or named]
    uses = Counter(str(each.value) if each else "" for each in meant)
    (code, most), (_, next_most), *_ = *uses.most_common(2), ("", 0), ("", 0)
    if not code or most < next_most * _LEAD_OVER_OTHER_CURRENCIES:
        return None
    return max((x for x in meant if x and x.value == code), key=lambda x: bool(x.inference))


def _meaning(
    codes: tuple[str, ...],
    passage: Passage,
    certain: Sequence[tuple[str, Passage]],
    home: StatedKey | None,
) -> StatedKey | None:
    """Of a sign that may stand for any of `codes`."""
    if len(codes) == 1:
        return StatedKey("currency", codes[0], passage)
    fitting = [(code, at) for code, at in certain if code in codes]
    home = home if home and home.value in codes else None
    # "All sums are in US dollars" outweighs the country. One sum of "US$5,000" does not.
    declared = [(code, at) for code, at in fitting if ((code,), at) not in _signs([at])]
    if home and not declared:
        fitting.append((str(home.value), home.passage))
    if len({code for code, _ in fitting}) != 1:
        return None
    code, at = (declared or fitting)[0]
    because = f"{at.basis.place}: “{shorten(at.text, _LONGEST_REASON, placeholder=' …')}”"
    said = f"Sums that do not name their currency were taken to be in {code}, by {because}"
    return StatedKey("currency", code, at, said)


def _signs(passages: Sequence[Passage]) -> Iterator[tuple[tuple[str, ...], Passage]]:
    for passage in passages:
        for match in _BESIDE_A_NUMBER.finditer(passage.text):
            if codes := currencies_of(match[1] or match[2]):
                yield codes, passage
