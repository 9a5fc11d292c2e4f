"""How a passage is shown to a model, and how what it quotes is found again."""

import re
from collections.abc import Mapping

from adapters.readers.hosted.model import InvalidReplyError
from policy.letters.document import Passage
from policy.text import folded

NumberedPassages = Mapping[int, Passage]

LONGEST_SHOWN = 2000
_PLAIN_MARKS = str.maketrans("\u2018\u2019\u201c\u201d\u2010\u2013\u2014", "''\"\"---")


def shown(number: int, passage: Passage) -> dict[str, object]:
    fields = {
        "passage": number,
        "document": passage.document,
        "section": passage.section,
        "headings": passage.headings,
        "lead_in": passage.lead_in,
        "columns": [cell.column for cell in passage.cells if cell.column],
        "text": passage.text[:LONGEST_SHOWN],
    }
    return {name: value for name, value in fields.items() if value}


def words_around(passage: Passage) -> str:
    """Its own words, and those that it is read under."""
    columns = (cell.column for cell in passage.cells)
    return "\n".join((*passage.headings, passage.lead_in or "", *columns, passage.text))


def is_printed(quote: str, text: str) -> bool:
    """Case, spacing and the style of marks may differ. "$35" is not printed in "$350"."""
    wanted = _plain(quote)
    if not any(each.isalnum() for each in wanted):
        return False
    start = r"(?<![0-9])(?<![0-9][.,])" if wanted[0].isdigit() else r"(?<![^\W\d])"
    end = r"(?![.,]?[0-9])" if wanted[-1].isdigit() else r"(?![^\W\d])"
    ends = (start if wanted[0].isalnum() else "", end if wanted[-1].isalnum() else "")
    return bool(re.search(re.escape(wanted).join(ends), _plain(text)))


def quoted_passage(passages: NumberedPassages, number: int, quote: str) -> Passage:
    if number not in passages:
        raise InvalidReplyError("there is no such passage")
    if not is_printed(quote, passages[number].text):
        raise InvalidReplyError("the quote is not in the passage")
    return passages[number]


def one_line(text: str) -> str:
    """A model's own words are shown in comments and on terminals."""
    return " ".join("".join(x if x.isprintable() else " " for x in text).split())


def _plain(text: str) -> str:
    return " ".join(folded(text).translate(_PLAIN_MARKS).split())
