"""Claims and terms from the files named on the command line."""

from collections.abc import Iterable, Iterator
from pathlib import Path

from adapters.formats import Document, Limits, load_terms, read_documents
from policy.errors import CheckError
from policy.result import Failure
from policy.terms import Engagement


def documents(paths: Iterable[Path], limits: Limits) -> Iterator[Document | Failure]:
    """Every claim in the files. A file that cannot be read is a failure under its own name."""
    for path in paths:
        try:
            yield from read_documents(path, limits)
        except CheckError as error:
            yield Failure.of(error, str(path))


def engagements(paths: Iterable[Path], limits: Limits) -> list[Engagement]:
    return [engagement for path in paths for engagement in load_terms(path, limits)]
