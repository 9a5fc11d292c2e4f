"""What kind of file a receipt is, by its first bytes and never by its name."""

import re

PDF = "application/pdf"

_SIGNATURES = {
    PDF: re.compile(rb"(?:\xef\xbb\xbf)?\s{0,1000}%PDF-"),
    "image/png": re.compile(rb"\x89PNG\r\n\x1a\n"),
    "image/jpeg": re.compile(rb"\xff\xd8\xff"),
    "image/tiff": re.compile(rb"II\*\0|MM\0\*"),
    "image/webp": re.compile(rb"RIFF.{4}WEBP", re.DOTALL),
}


def media_type(content: bytes) -> str | None:
    """None for what is neither a PDF nor a picture that can be read."""
    return next((name for name, start in _SIGNATURES.items() if start.match(content)), None)
