"""From bytes to text. A payload is UTF-8 or marked UTF-16; a file may be in more encodings."""

import codecs
import io
import re
from collections.abc import Iterator
from pathlib import Path

from adapters.formats.limits import Limits
from adapters.formats.source import InputFile, ReadOptions
from policy.errors import CheckError, ErrorCode

_MARKS = {
    codecs.BOM_UTF32_LE: "utf-32",  # Ahead of UTF-16's mark, with which it begins.
    codecs.BOM_UTF32_BE: "utf-32",
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
    codecs.BOM_UTF8: "utf-8",
}
_NOT_TEXT = {
    b"\xd0\xcf\x11\xe0": "an old Excel file (.xls) or a workbook with a password",
    b"%PDF-": "a PDF",
    b"PK\x03\x04": "a workbook or a ZIP archive",
    b"\x1f\x8b": "a compressed file",
    b"\x89PNG": "a picture",
    b"\xff\xd8\xff": "a picture",
}
_WIDE = ["utf_16_le", "utf_16_be", "utf_32_le", "utf_32_be"]
_SAMPLE = 4096
_CONTROL = re.compile(r"[\x00-\x08\x0e-\x19]")
# An accented Latin letter, a pound sign or typographic punctuation, as UTF-8 spells them.
_SURELY_UTF8 = re.compile(rb"[\xc2\xc3][\xa0-\xbf]|\xe2[\x80\x82][\x80-\xbf]")


def file_text(file: InputFile, options: ReadOptions) -> str:
    """A whole file's text. A byte-order mark outranks `options.encoding`, and that a guess."""
    content = file.content
    for signature, kind in _NOT_TEXT.items():
        if content.startswith(signature):
            raise _not_text(file, kind)
    marked = next((name for mark, name in _MARKS.items() if content.startswith(mark)), None)
    encoding = marked or options.encoding or _guess(content)
    if not encoding:
        raise _not_text(file, "a binary file")
    try:
        text = content.decode(encoding)
    except UnicodeDecodeError as error:
        number = error.object.count(b"\n", 0, error.start) + 1
        message = (
            f"byte 0x{error.object[error.start]:02x} is not {encoding.upper()} text; "
            "save the file as UTF-8, or name its encoding with --encoding"
        )
        raise CheckError(ErrorCode.MALFORMED, message, path=f"{file.name}: line {number}") from None
    if len(_CONTROL.findall(text, 0, _SAMPLE)) > 2 + min(len(text), _SAMPLE) // 50:
        raise _not_text(file, "a binary file")
    # Old Windows programs end a file with Ctrl-Z.
    return text.lstrip("\ufeff").removesuffix("\x1a")


def _guess(content: bytes) -> str | None:
    """Given every candidate, the library misreads short tables such as `Café,€5`.

    It takes their UTF-8 for Windows-1252 and their Windows-1252 for UTF-16, and a file that
    mixes the first two for Windows-1252. So UTF-8 goes first, and UTF-16 needs its zero bytes.
    """
    start = content[:_SAMPLE]
    is_wide = start.count(0) > len(start) // 4
    if not is_wide and (_SURELY_UTF8.search(content) or _is_utf8(content)):
        return "utf-8"

    from charset_normalizer import from_bytes

    # Under the usual threshold, a table full of currency signs is too untidy to be text.
    best = from_bytes(content, cp_isolation=_WIDE if is_wide else ["cp1252"], threshold=100).best()
    return best.encoding if best else None


def _is_utf8(content: bytes) -> bool:
    try:
        content.decode()
    except UnicodeDecodeError:
        return False
    return True


def _not_text(file: InputFile, kind: str) -> CheckError:
    message = f"this is {kind}, not text; save the table as CSV, or as XLSX with no password"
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
