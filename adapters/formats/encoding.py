"""From bytes to text. A payload is UTF-8 or marked UTF-16; a file may be in more encodings."""

import codecs
import io
from collections.abc import Iterator
from pathlib import Path

from adapters.formats.limits import Limits
from adapters.formats.source import InputFile, ReadOptions
from policy.errors import CheckError, ErrorCode

_NOT_TEXT = {
    b"\xd0\xcf\x11\xe0": "an old Excel file (.xls) or a workbook with a password",
    b"%PDF-": "a PDF",
    b"PK\x03\x04": "a workbook or a ZIP archive",
    b"\x1f\x8b": "a compressed file",
    b"\x89PNG": "a picture",
    b"\xff\xd8\xff": "a picture",
}
_USUAL = ["utf_8", "cp1252", "utf_16", "utf_16_le", "utf_16_be", "utf_32", "utf_32_le", "utf_32_be"]
_MARKS = (codecs.BOM_UTF8, codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE, codecs.BOM_UTF32_BE)


def file_text(file: InputFile, options: ReadOptions) -> str:
    """A whole file's text. `options.encoding` is for a file with no byte-order mark."""
    from charset_normalizer import from_bytes

    for signature, kind in _NOT_TEXT.items():
        if file.content.startswith(signature):
            raise _not_text(file, kind)
    named = None if file.content.startswith(_MARKS) else options.encoding
    # At the usual threshold a table full of currency signs is too untidy to be text, and the
    # library's own ranking takes a short one such as "Café,€5" in UTF-8 for Windows-1252.
    fits = from_bytes(
        file.content, cp_isolation=[named] if named else _USUAL, threshold=2, enable_fallback=False
    )
    best = min(fits, key=lambda x: (x.encoding != "utf_8", x.encoding != "cp1252"), default=None)
    if best is None:
        raise _not_text(file, f"a binary file, or in another encoding than {named or 'UTF-8'}")
    # Old Windows programs end a file with Ctrl-Z.
    return str(best).lstrip("\ufeff").removesuffix("\x1a")


def _not_text(file: InputFile, kind: str) -> CheckError:
    message = f"this is {kind}; save the table as CSV in UTF-8, or as XLSX with no password"
    return CheckError(ErrorCode.MALFORMED, message, path=file.name)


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
