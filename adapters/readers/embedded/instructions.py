"""A description is evidence of what was bought. An order to the reader is not."""

import re

_READING = r"(?:category|classification|units?|count)"
_ORDER = re.compile(
    rf"""
    \b(?:please\s+)?(?:
        (?:ignore|disregard|forget|override)\s+(?:\w+\s+){{0,3}}?
            (?:above|previous|prior|earlier|instructions?|rules?|columns?|description|{_READING})\b
      | (?:treat|classify|reclassify|categori[sz]e|code|recode|read|mark|label|count)
            \s+(?:this|it|these)(?:\s+\w+)?\s+as\b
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


def without_instructions(description: str) -> str:
    """The description with each order blanked out, so that the rest keeps its place."""
    return _ORDER.sub(lambda order: " " * len(order[0]), description)
