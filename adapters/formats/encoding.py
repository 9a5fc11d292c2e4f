"""From bytes to text. The encoding is UTF-8 unless a byte-order mark says UTF-16."""

import codecs
import io
from collections.abc import Iterator
from pathlib import Path

from adapters.formats.limits import Limits
from policy.errors import CheckError, ErrorCode


def encoding_of(start: bytes) -> str:
    is_utf16 = start.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    return "utf-16" if is_utf16 else "utf-8-sig"


def decode(payload: bytes) -> str:
    try:
        return payload.decode(encoding_of(payload))
    except UnicodeDecodeError as error:
        number = error.object.count(b"\n", 0, error.start) + 1
        message = f"byte 0x{error.object[error.start]:02x} is not text; save the input as UTF-8"
        raise CheckError(ErrorCode.MALFORMED, message, path=f"line {number}") from None


def as_bytes(text: str) -> bytes:
    """Undo `file_lines`, so that a bad byte fails only the claim that holds it."""
    return text.encode(errors="surrogateescape")


def file_lines(path: Path, limits: Limits) -> Iterator[str]:
    """Stream a file's lines with their endings. Bytes that are not UTF-8 are carried along."""
    try:
        limits.enforce("max_file_bytes", path.stat().st_size, path=str(path))
        with path.open("rb") as raw:
            text = io.TextIOWrapper(raw, encoding_of(raw.peek(2)), "surrogateescape", newline="")
            size = 0  # A pipe has no size until it has been read.
            while line := text.readline(limits.max_file_bytes + 1):
                size += len(line)
                limits.enforce("max_file_bytes", size, path=str(path))
                yield line
    except (OSError, UnicodeError) as error:
        cause = error.strerror if isinstance(error, OSError) else "it is not valid UTF-16"
        message = f"the file cannot be read: {cause}"
        raise CheckError(ErrorCode.MALFORMED, message, path=str(path)) from None
