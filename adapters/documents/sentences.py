"""Where the sentences of a paragraph begin and end."""

import re
from collections.abc import Iterator

_STOP = re.compile(r"""[.!?]["'”’)\]]* (?=["'“‘(\[]?[^\W_]|[$£€])""")
_NEVER_LAST = re.compile(
    r"(?i:\b(?:e\.g|i\.e|eg|ie|cf|viz|vs?|mrs?|ms|dr|prof|messrs|st|mt|ft|attn|approx|incl|excl))\.$"
)
_BEFORE_A_NUMBER = re.compile(
    r"(?i)\b(?:nos?|secs?|sect|arts?|paras?|cl|ch|sch|exh?|app|fig|pp?|pt|vol|rev|ref|reg|ext|tel"
    r"|max|min|rs|jan|feb|mar|apr|jun|jul|aug|sept?|oct|nov|dec|pub|stat|supp)\.$"
)
_MAY_BE_LAST = re.compile(
    r"(?:\b(?:[A-Za-z]\.){2,}|(?<![\w$])[A-Z]\.|(?i:\b(?:inc|ltd|co|corp|pte|pty|bros|dept|govt|jr|sr|etc|al))\.)$"
)
_NUMBER = re.compile(r"[\d$£€(]|[A-Z]+(?:[-/.\d]|\b)(?! [a-z]+ [a-z])")
_OPENER = re.compile(
    r"(?:The|This|That|These|Those|An?|Any|All|No|If|In|It|For|Each|We|You|Our|Your|Where|When|Such"
    r"|They|There|Unless|Except|However|Please)\b(?![.-])"
)
_NAMED_BY_LETTER = re.compile(
    r"(?i:exhibit|schedule|annex|appendix|attachment|part|section) [A-Z]\.$"
)


def sentence_spans(text: str, start: int = 0) -> Iterator[tuple[int, int]]:
    """`text` has single spaces. A doubtful stop does not split: half a clause misleads."""
    for stop in _STOP.finditer(text, start):
        before = text[max(start, stop.start() - 20) : stop.start() + 1]
        if _ends_sentence(before, text[stop.end() : stop.end() + 30]):
            yield start, stop.end() - 1
            start = stop.end()
    if start < len(text):
        yield start, len(text)


def is_unfinished(text: str) -> bool:
    """Whether it ends in a word that seldom ends anything."""
    return bool(re.search(r" (?:the|an?|of|to|by|in|than|exceed|per|with|under|from)$", text[-10:]))


def _ends_sentence(before: str, after: str) -> bool:
    if after[0].islower() or _NEVER_LAST.search(before):
        return False
    if _BEFORE_A_NUMBER.search(before):
        return not _NUMBER.match(after)
    if _MAY_BE_LAST.search(before) and not _NAMED_BY_LETTER.search(before):
        return bool(_OPENER.match(after))
    return True
