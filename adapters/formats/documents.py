"""A file as a series of payloads, one for each claim."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

from adapters.formats.encoding import as_bytes, file_lines
from adapters.formats.json_spans import next_token, value_end
from adapters.formats.limits import Limits
from adapters.formats.strict_json import looks_like_json
from adapters.formats.text import split_claims
from policy.errors import CheckError, ErrorCode


@dataclass(frozen=True, slots=True)
class Document:
    """One claim, not yet parsed. A bad one fails later, alone."""

    place: str
    payload: bytes


def read_documents(path: Path, limits: Limits) -> Iterator[Document]:
    """Each claim in a file, in order. Raises `CheckError` if it is unreadable, empty or too big."""
    documents = _BY_SUFFIX.get(path.suffix.lower(), _by_content)(path, limits)
    first = next(documents, None)
    if first is None:
        raise CheckError(ErrorCode.MALFORMED, "the file holds no claims", path=str(path))
    yield first
    yield from documents


def _json_lines(path: Path, limits: Limits) -> Iterator[Document]:
    for number, line in enumerate(file_lines(path, limits), start=1):
        if line.strip():
            yield Document(f"{path}:{number}", as_bytes(line.rstrip("\r\n")))


def _by_content(path: Path, limits: Limits) -> Iterator[Document]:
    text = "".join(file_lines(path, limits))
    if not text.strip():
        return
    extents = list(_json_extents(text) if looks_like_json(text) else split_claims(text))
    if len(extents) == 1 and not text.lstrip().startswith("["):
        yield Document(str(path), as_bytes(text))
        return
    number, counted_to = 1, 0
    for start, end in extents:
        number += text.count("\n", counted_to, start)
        counted_to = start
        yield Document(f"{path}:{number}", as_bytes(text[start:end]))


def _json_extents(text: str) -> Iterator[tuple[int, int]]:
    """One claim, a list of them, or several in a row. From a syntax error on, the rest is one."""
    start = next_token(text, 0)
    in_list = text[start] == "["
    if in_list:
        start = next_token(text, start + 1)
    while start < len(text):
        if in_list and text[start] == "]":
            in_list, end = False, start + 1
        else:
            try:
                end = value_end(text, start)
            except (ValueError, RecursionError):
                break
            yield start, end
        start = next_token(text, end)
    # A list that never closes may have lost claims, so even an empty rest has to fail.
    if start < len(text) or in_list:
        yield start, len(text)


_BY_SUFFIX: dict[str, Callable[[Path, Limits], Iterator[Document]]] = {
    ".jsonl": _json_lines,
    ".ndjson": _json_lines,
}
"""Formats known by their file name. Whatever a format is, it yields native payloads."""
