"""The extractor that needs no key: a small model finds the clauses, and a grammar reads them."""

from adapters.letters.keyless.extractor import KeylessExtractor

__all__ = ["KeylessExtractor"]
