"""Claims and terms as they arrive: bytes and files in, validated models out."""

from adapters.formats.claims import parse_claim
from adapters.formats.documents import Document, read_documents
from adapters.formats.identity import Identity, identify
from adapters.formats.limits import Limits
from adapters.formats.terms import load_terms

__all__ = [
    "Document",
    "Identity",
    "Limits",
    "identify",
    "load_terms",
    "parse_claim",
    "read_documents",
]
