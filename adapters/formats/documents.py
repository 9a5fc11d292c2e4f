"""A file of any format as a series of native payloads, one for each claim."""

from collections.abc import Iterator
from pathlib import Path
from typing import BinaryIO

from adapters.formats import native
from adapters.formats.limits import Limits
from adapters.formats.source import Document, Format, InputFile, Item, ReadOptions, Refusal, Remark
from policy.errors import CheckError, ErrorCode

_CHUNK_BYTES = 1 << 20


def load_file(path: Path, limits: Limits) -> InputFile:
    try:
        limits.enforce("max_file_bytes", path.stat().st_size, path=str(path))
        with path.open("rb") as stream:
            return load_stream(str(path), stream, limits)
    except OSError as error:
        message = f"the file cannot be read: {error.strerror}"
        raise CheckError(ErrorCode.MALFORMED, message, path=str(path)) from None


def load_stream(name: str, stream: BinaryIO, limits: Limits) -> InputFile:
    """A pipe has no size until it has been read, so the limit is enforced on the way."""
    content = bytearray()
    while chunk := stream.read(_CHUNK_BYTES):
        content += chunk
        limits.enforce("max_file_bytes", len(content), path=name)
    return InputFile(name, bytes(content))


def format_of(file: InputFile) -> Format:
    from adapters.formats import tables, vendors  # A worker never needs these.

    formats = (*vendors.FORMATS, native.FORMAT)
    return next((each for each in formats if each.recognises(file)), tables.FORMAT)


def read_file(file: InputFile, options: ReadOptions) -> Iterator[Item]:
    """Each claim in a file, in order, and what was passed over. The content decides the format.

    Raises `CheckError`, with the file's name in its path, if the file cannot be read or is empty.
    """
    has_claims = False
    try:
        for item in format_of(file).read(file, options):
            has_claims |= not isinstance(item, Remark)
            yield item
    except CheckError as error:
        if error.path.startswith(file.name):
            raise
        place = f"{file.name}: {error.path}" if error.path else file.name
        raise CheckError(error.code, error.message, path=place) from None
    if not has_claims:
        raise CheckError(ErrorCode.MALFORMED, "the file holds no claims", path=file.name)


def read_documents(path: Path, limits: Limits) -> Iterator[Document]:
    """The claims of a file that needs no options. Raises if one of them cannot be converted."""
    for item in read_file(load_file(path, limits), ReadOptions(limits=limits)):
        if isinstance(item, Refusal):
            raise item.error
        if isinstance(item, Document):
            yield item
