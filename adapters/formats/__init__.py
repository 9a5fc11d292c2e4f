"""Claims and terms as they arrive: bytes and files in, validated models out."""

from adapters.formats.claims import parse_claim
from adapters.formats.documents import load_file, load_stream, read_documents, read_file
from adapters.formats.identity import Identity, identify
from adapters.formats.limits import Limits
from adapters.formats.source import Document, InputFile, ReadOptions, Refusal, Remark
from adapters.formats.terms.loading import load_terms, parse_terms

__all__ = [
    "Document",
    "Identity",
    "InputFile",
    "Limits",
    "ReadOptions",
    "Refusal",
    "Remark",
    "identify",
    "load_file",
    "load_stream",
    "load_terms",
    "parse_claim",
    "parse_terms",
    "read_documents",
    "read_file",
]
