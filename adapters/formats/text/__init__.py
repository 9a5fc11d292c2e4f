"""The text layout: a claim as fixed headings, labelled rows and two tables."""

from adapters.formats.text.claim import parse_text_claim, peek_header
from adapters.formats.text.sections import split_claims

__all__ = ["parse_text_claim", "peek_header", "split_claims"]
