"""What kind of file this is, by its first bytes and never by its name."""

import re

PDF = "application/pdf"

_READABLE = {PDF, "image/png", "image/jpeg", "image/tiff", "image/webp"}
_OPENING_BYTES = 1024
_HEIC = re.compile(rb"....ftyp(?:....){0,8}?he(?:i[cxms]|v[cx])", re.DOTALL)


def media_type(content: bytes) -> str | None:
    """None for what is neither a PDF nor a picture that can be read."""
    import puremagic

    opening = content[:_OPENING_BYTES]
    # Some programs write a byte-order mark or blank lines ahead of a PDF, which puremagic misses.
    if opening.removeprefix(b"\xef\xbb\xbf").lstrip().startswith(b"%PDF-"):
        return PDF
    # puremagic knows only the first of a file's brands, and some phones name HEIC second.
    if _HEIC.match(opening):
        return "image/heic"
    try:
        matches = puremagic.magic_string(opening)
    except (puremagic.PureError, ValueError):
        return None
    # puremagic also offers WebP for anything in a RIFF container, such as a sound or a video.
    kinds = (each.mime_type for each in matches if each.byte_match != b"RIFF")
    return next((kind for kind in kinds if kind in _READABLE), None)
