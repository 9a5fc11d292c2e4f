"""PNG, JPEG, HEIC, TIFF and WebP files. Importing this needs the `ocr` extra."""

import io
import math
from collections.abc import Iterator
from contextlib import contextmanager

import numpy as np

from adapters.documents.decoding.geometry import Array, shrunk
from adapters.documents.decoding.ocr import PIXELS_READ, recognise
from adapters.documents.decoding.pages import Pages, PixelLimit, Search, UnreadableError
from policy.extras import from_extra

with from_extra("ocr"):
    from pi_heif import register_heif_opener
    from PIL import Image, ImageOps

Image.MAX_IMAGE_PIXELS = None  # The user's own limit is applied below.
register_heif_opener(thumbnails=False, decode_threads=1)


def open_picture(content: bytes, limits: PixelLimit, *, search: Search) -> Pages:
    with _opened(content) as picture:
        # In other formats, further frames are previews or an animation.
        count = getattr(picture, "n_frames", 1) if picture.format == "TIFF" else 1
    return Pages(count, lambda index: recognise(_page(content, index, limits), search=search))


def _page(content: bytes, index: int, limits: PixelLimit) -> Array:
    """Small and grey, so that the photograph is out of memory before OCR needs the room."""
    with _opened(content) as picture:
        if index:
            picture.seek(index)
        limits.require_size(*picture.size)
        scale = math.sqrt(PIXELS_READ / math.prod(picture.size))
        picture.draft("L", (math.ceil(picture.width * scale), math.ceil(picture.height * scale)))
        grey = _grey(picture)
        grey.info = picture.info
        ImageOps.exif_transpose(grey, in_place=True)
    return shrunk(np.asarray(grey), PIXELS_READ)


def _grey(picture: Image.Image) -> Image.Image:
    if picture.mode.startswith("I;16"):
        return Image.fromarray((np.asarray(picture) >> 8).astype(np.uint8))
    if not picture.has_transparency_data:
        return picture.convert("L")
    ink, paper = picture.convert("LA"), Image.new("L", picture.size, "white")
    paper.paste(ink.getchannel("L"), mask=ink.getchannel("A"))
    return paper


@contextmanager
def _opened(content: bytes) -> Iterator[Image.Image]:
    try:
        yield Image.open(io.BytesIO(content), formats=("PNG", "JPEG", "TIFF", "WEBP", "HEIF"))
    except (OSError, ValueError, SyntaxError, EOFError, TypeError, RuntimeError) as error:
        raise UnreadableError("the picture is damaged") from error
