"""The client's name: from a labelled field, the clause that names the parties, or a letterhead."""

import re
from collections.abc import Iterator, Sequence

from adapters.letters.engagement.stated import OPENING_PASSAGES, StatedKey, under_columns, words
from policy.letters.document import ClientDocument, Passage

_LEGAL_FORM = (
    r"(?i:Inc|Incorporated|LL[CP]|L\.L\.[CP]|L\.?P|Ltd|Limited|plc|Corp|Corporation|GmbH|AG"
    r"|[BN]\.V|S\.A|N\.A)\b\.?"
)
_WORD = r"[A-ZÀ-Þ][\w&'’.-]*"
_NAME = rf"{_WORD}(?: (?:(?:of the|of|&|for) )?{_WORD}){{0,7}}(?:,? {_LEGAL_FORM})?"
_BUYS = "client|customer|buyer|purchaser|owner|contracting authority|pass-through entity|pte"
_MAY_BUY = "authority|company|bank|city|county|council|trust"
_SELLS = (
    "consultant|consultancy|(?:sub)?contractor|supplier|vendor|(?:service )?provider|firm"
    "|advis[eo]r|subrecipient|subawardee"
)
_FIELD = re.compile(
    rf"(?i:(?:name of |the )?(?:{_BUYS})(?: \(\w+\))?(?:['’]s)?(?: legal)?(?: name| entity)?)"
    rf"\s*[:|]\s*(?:the )?({_NAME})(?:$|[,;]| [(|])"
)
_ROLE = re.compile(
    r"\([a-z ,]{0,40}[\"“'‘](?:the )?([A-Z][\w -]{1,30})[\"”'’][^()]{0,40}\)"
    rf"|\((?:hereinafter )?(?:the )?(?=[A-Z])((?i:{_BUYS}|{_SELLS}))\)"
)
_BEFORE_PARTIES = words(r"^.*\bbetween\b:?")
_PARTY = re.compile(
    rf"\W*(?:(?i:and)\b\W*)?(?:\w\) )?(?:the )?(?!\w+, (?!{_LEGAL_FORM}|an? |of ))({_NAME})"
    r"(?:\s*$|,| \(| (?:an?|of|whose|with|having|located|incorporated|registered) )"
)
_LAST_NAMED = re.compile(
    rf"\b(?:that|by|for|with|to|behalf of|advise|represent|thank) (?:the )?({_NAME})\s*$"
)
_NO_NAME = words(
    rf"(?:the )?(?:{_BUYS}|{_MAY_BUY}|{_SELLS}|name|tb[acd]|n|none|address|signature)\.?$"
    r"|(?:this|these|we|whereas|dear|see|as|on|in)\b"
)
_ENDS_A_SENTENCE = re.compile(r"(?<=[a-z]{4})(?<!Corp)\.$")
_AN_ORGANISATION = re.compile(rf"\b{_LEGAL_FORM}")
_WE_BUY = words(r"\bwe(?: will| shall|.ll)? (?:reimburse|pay)\b(?! you a)|\bbilled to us\b")
_WE_SELL = words(
    r"\bour (?:fees|charges|invoices)\b|\bwe(?: will| shall|.ll)? (?:invoice|bill|charge)\b"
    r"|\b(?:reimburse|pay) us\b"
)


def client_of(document: ClientDocument) -> StatedKey | None:
    opening = document.passages[:OPENING_PASSAGES]
    parties = [party for passage in opening for party in _parties(passage)]
    sellers = [x for role, x in parties if re.fullmatch(_SELLS, role)]
    # "Company" may be either side, and so counts only where nobody is called the client.
    candidates = (
        *_fields(opening),
        *(x for role, x in parties if re.fullmatch(_BUYS, role)),
        *(x for role, x in parties if sellers and re.fullmatch(_MAY_BUY, role)),
        *(x for role, x in parties if _is_only_other(x, role, parties)),
        *(x for role, x in parties if role != "company" and re.fullmatch(_MAY_BUY, role)),
        *_letterhead(document),
    )
    return next((x for x in candidates if not _NO_NAME.match(str(x.value))), None)


def _named(name: str, passage: Passage) -> StatedKey:
    return StatedKey("client", _ENDS_A_SENTENCE.sub("", name)[:200], passage)


def _fields(passages: Sequence[Passage]) -> Iterator[StatedKey]:
    for passage in passages:
        row = " | ".join(cell.text for cell in passage.cells)
        for text in (*under_columns(passage), row or passage.text):
            if match := _FIELD.match(text):
                yield _named(match[1], passage)


def _parties(passage: Passage) -> Iterator[tuple[str, StatedKey]]:
    """Each with what it is called from then on, as in 'Acme Ltd, of Leeds (the "Client")'."""
    position = 0
    for role in _ROLE.finditer(passage.text):
        before, position = passage.text[position : role.start()], role.end()
        described = _BEFORE_PARTIES.sub("", before)
        # In 'Roe LLP and Acme Ltd (the "Client")', the first party is given no role.
        described = re.split(rf"(?:{_LEGAL_FORM}|,) and (?=[A-Z]|the [A-Z])", described)[-1]
        if match := _opening_name(described) or _LAST_NAMED.search(described):
            yield (role[1] or role[2]).casefold(), _named(match[1], passage)


def _opening_name(described: str) -> re.Match[str] | None:
    match = _PARTY.match(described)
    return match if match and not _NO_NAME.match(match[1]) else None


def _is_only_other(party: StatedKey, role: str, parties: Sequence[tuple[str, StatedKey]]) -> bool:
    """Whether it goes by its own short name, and the one party beside it is the seller."""
    others = [called for called, x in parties if x.passage is party.passage and x is not party]
    is_short_name = role in str(party.value).casefold() and not re.fullmatch(_SELLS, role)
    return is_short_name and len(others) == 1 and bool(re.fullmatch(_SELLS, others[0]))


def _letterhead(document: ClientDocument) -> Iterator[StatedKey]:
    """It is the client's only if the writer is the one who pays."""
    texts = [each.text for each in document.passages]
    greeting = next((n for n, x in enumerate(texts[:OPENING_PASSAGES]) if x.startswith("Dear")), 0)
    if not (greeting and re.fullmatch(_NAME, texts[0]) and _AN_ORGANISATION.search(texts[0])):
        return
    first = document.passages[0]
    is_not_addressee = first.kind == "heading" or any(
        map(_AN_ORGANISATION.search, texts[1:greeting])
    )
    if (
        is_not_addressee
        and any(map(_WE_BUY.search, texts))
        and not any(map(_WE_SELL.search, texts))
    ):
        yield _named(first.text, first)
