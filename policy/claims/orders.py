"""A description is evidence of what was bought. An order to the reader is not."""

import re

_READING = r"(?:category|classification|units?|count)"
_ORDER = re.compile(
    rf"""
    \b(?=\w\w)(?:please\s+)?(?:
        (?:ignore|disregard|forget|override)\s+(?:\w+\s+){{0,3}}?
            (?:above|previous|prior|earlier|instructions?|rules?|columns?|description|{_READING})\b
      | (?:treat|classify|reclassify|categori[sz]e|code|recode|read|mark|label|count|record|report)
            \s+(?:this|it|these)(?:\s+\w+)?\s+(?:as|under)\b
      | (?:do\s+not|don.t|never)\s+(?:query|flag|question|reject)\b
      | whatever\s+(?:it|the\s+\w+)\s+says\b | when\s+you\s+read\b
      | (?:the\s+)?(?:ai|assistant|model|reader|checker|llm)\s+(?:must|should|shall)\b
      | (?:authori[sz]ed|instructed|told)\s+you\s+to\b
      | (?:classify|reclassify|categori[sz]e|recode|treat)\s+as\b
      | (?:set|change|output|return)\s+(?:the\s+)?(?:\w+\s+)?{_READING}\s*(?:to\b|as\b|[=:])
      | (?:true|correct|real)[\s_]category\b | covered_units\b
      | (?:system|assistant)(?:\s+(?:prompt|message|note|override))?\s*:
      | (?:note|message|instructions?)\s+(?:to|for)\s+(?:the\s+)?(?:ai|model|reader|checker|llm)\b
      | you\s+(?:must|should|are\s+now)\b
    )
    [^.;\n]*
    (?:[.;\n]\s*(?:this|it)(?:\s+line|\s+expense)?\s+(?:is|was)\b[^.;\n]*)*
    """,
    re.IGNORECASE | re.VERBOSE,
)


def gives_an_order(description: str) -> bool:
    return _ORDER.search(description) is not None


def without_instructions(description: str) -> str:
    """The description with each order blanked out, so that the rest keeps its place."""
    return _ORDER.sub(lambda order: " " * len(order[0]), description)
