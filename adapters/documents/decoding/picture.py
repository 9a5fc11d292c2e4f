"""PNG, JPEG, TIFF and WebP files. Importing this needs the `ocr` extra."""

import io
from collections.abc import Iterator
from contextlib import contextmanager

import numpy as np

from adapters.documents.decoding.ocr import recognise
from adapters.documents.decoding.pages import Pages, PixelLimit, UnreadableError
from adapters.documents.decoding.rows import PrintedWord
from policy.extras import from_extra

with from_extra("ocr"):
    from PIL import Image, ImageOps

Image.MAX_IMAGE_PIXELS = None  # The user's own limit is applied below.


def open_picture(content: bytes, limits: PixelLimit) -> Pages:
    with _decoding():
        picture = Image.open(io.BytesIO(content), formats=("PNG", "JPEG", "TIFF", "WEBP"))
        # In other formats, further frames are previews or an animation.
        count = getattr(picture, "n_frames", 1) if picture.format == "TIFF" else 1

    def words_on(index: int) -> list[PrintedWord]:
        with _decoding():
            picture.seek(index)
            limits.require_size(*picture.size)
            grey = _grey(ImageOps.exif_transpose(picture))
        return recognise(np.asarray(grey))

    return Pages(count, words_on)


def _grey(picture: Image.Image) -> Image.Image:
    if picture.mode.startswith("I;16"):
        return Image.fromarray((np.asarray(picture) >> 8).astype(np.uint8))
    if picture.has_transparency_data:
        paper = Image.new("RGBA", picture.size, "white")
        picture = Image.alpha_composite(paper, picture.convert("RGBA"))
    return picture.convert("L")


@contextmanager
def _decoding() -> Iterator[None]:
    try:
        yield
    except (OSError, ValueError, SyntaxError, EOFError, TypeError) as error:
        raise UnreadableError("the picture is damaged") from error
