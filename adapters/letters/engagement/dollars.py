"""Which country's dollar a bare "$" is, by a contract's governing law and its addresses."""

import re
from collections.abc import Sequence

from adapters.letters.engagement.stated import StatedKey, words
from policy.letters.document import Passage

_STATES = (
    "Alabama|Alaska|Arizona|Arkansas|California|Colorado|Connecticut|Delaware|Florida|Hawaii|Idaho"
    "|(?:State of |, )Georgia|Illinois|Indiana|Iowa|Kansas|Kentucky|Louisiana|Maine|Maryland"
    "|Massachusetts|Michigan|Minnesota|Mississippi|Missouri|Montana|Nebraska|Nevada|New Hampshire"
    "|New Jersey|New Mexico|New York|(?:North|South) (?:Carolina|Dakota)|Ohio|Oklahoma|Oregon"
    "|Pennsylvania|Rhode Island|Tennessee|Texas|Utah|Vermont|(?:West )?Virginia|Washington"
    "|Wisconsin|Wyoming|District of Columbia"
)
_PLACES = {
    "USD": f"United States|USA|{_STATES}",
    "CAD": "Canada|Ontario|Qu[eé]bec|British Columbia|Alberta|Manitoba|Saskatchewan|Nova Scotia"
    "|New Brunswick|Newfoundland|Prince Edward Island",
    "AUD": "(?:Western |South )?Australia|New South Wales|Queensland|Tasmania"
    "|(?:of|in) Victoria(?!,? B)",
    "NZD": "New Zealand",
    "SGD": "Singapore",
    "HKD": "Hong Kong",
}
_POSTCODES = {
    "USD": r", (?:A[KLRZ]|C[AOT]|D[CE]|FL|GA|HI|I[ADLN]|K[SY]|LA|M[ADEINOST]|N[CDEHJMVY]|O[HKR]|PA"
    r"|RI|S[CD]|T[NX]|UT|V[AT]|W[AIVY]),? [0-9]{5}\b",
    "CAD": r"\b[A-Z][0-9][A-Z] [0-9][A-Z][0-9]\b",
    "AUD": r"\b(?:NSW|VIC|QLD|WA|SA|TAS|ACT|NT) [0-9]{4}\b|\bABN:? [0-9]",
}
_PLACE = words("|".join(rf"(?P<{code}>(?:\b|(?=,))(?:{x})\b)" for code, x in _PLACES.items()))
_POSTCODE = re.compile("|".join(f"(?P<{code}>{x})" for code, x in _POSTCODES.items()))
_GOVERNING_LAW = words(
    r"\b(?:governed|construed)\b.{0,80}\blaws?\b|\bgoverning law\W+\w|\blaws? .{0,50}\bgovern"
)
_STREET = re.compile(
    r"\b[0-9]+ (?:[A-Z][\w.]* ){1,4}"
    r"(?:Street|St|Road|Rd|Avenue|Ave|Boulevard|Blvd|Drive|Parkway|Way|Lane|Place|Plaza|Quay)\b"
)
_PARTY_OF = words(r"\b(?:corporation|company|incorporated|registered|offices?|place of business)\b")
_ANOTHER_SIGN = words(r"\bpesos?\b|\b(?:Mexico(?<!New Mexico)|Chile|Colombia|Argentina|Taiwan)\b")


def home_dollar(passages: Sequence[Passage]) -> StatedKey | None:
    """None unless the law and every address that is in a dollar country agree."""
    found: dict[str, Passage] = {}
    elsewhere = set()
    for passage in passages:
        text = passage.text
        places = {x.lastgroup or "" for x in _PLACE.finditer(text)}
        codes = {x.lastgroup or "" for x in _POSTCODE.finditer(text)}
        if _ANOTHER_SIGN.search(text):
            return None
        if _GOVERNING_LAW.search(text):
            codes |= places or {""}
        elif _STREET.search(text):
            codes = codes or places
        elif _PARTY_OF.search(text):
            elsewhere |= places
        found = dict.fromkeys(codes, passage) | found
    if len(found.keys() | elsewhere) != 1 or "" in found:
        return None
    return next((StatedKey("currency", code, passage) for code, passage in found.items()), None)
