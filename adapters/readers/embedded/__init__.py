"""The default reader: a small trained model for the category and a grammar for the count."""

from adapters.readers.embedded.reader import EmbeddedReader

__all__ = ["EmbeddedReader"]
