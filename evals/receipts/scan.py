"""What a scanner or a phone does to a printed page."""

from collections.abc import Sequence
from io import BytesIO
from random import Random

import numpy as np

from evals.receipts.typeset import CREATED, TypesetPage, as_image
from policy.extras import from_extra

with from_extra("evals"):
    from PIL import Image, ImageFilter, ImageOps

_CHANCES = {"skew": 0.7, "noise": 0.6, "blur": 0.4, "faded": 0.3, "shadow": 0.35, "dark": 0.25}
_RESOLUTIONS = {"roll": (180, 200, 240, 300), "sheet": (150, 170, 200)}


def pick_flaws(rng: Random) -> tuple[str, ...]:
    return tuple(flaw for flaw, chance in _CHANCES.items() if rng.random() < chance)


def scan(
    pages: Sequence[TypesetPage], paper: str, form: str, flaws: Sequence[str], rng: Random
) -> bytes:
    dpi = rng.choice(_RESOLUTIONS[paper])
    first, *rest = (_spoil(as_image(page, dpi), flaws, dpi, rng) for page in pages)
    file = BytesIO()
    if form == "png":
        first.save(file, "PNG", compress_level=3)
    elif form == "jpeg":
        tinted = ImageOps.colorize(first, "#0c0a12", rng.choice(("#ffffff", "#fff6e2", "#eef3ff")))
        tinted.save(file, "JPEG", quality=rng.randint(30, 85))
    else:
        stamps = dict.fromkeys(("creationDate", "modDate"), CREATED.timetuple())
        first.save(file, "PDF", resolution=dpi, save_all=True, append_images=rest, **stamps)
    return file.getvalue()


def _spoil(image: Image.Image, flaws: Sequence[str], dpi: int, rng: Random) -> Image.Image:
    ink = rng.randint(100, 145) if "faded" in flaws else rng.randint(0, 45)
    paper = rng.randint(235, 255)
    image = image.point([ink + (paper - ink) * level // 255 for level in range(256)])
    ground = paper
    if "dark" in flaws:
        ground = rng.randint(35, 120)
        image = ImageOps.expand(image, round(dpi * rng.uniform(0.15, 0.5)), ground)
    if "skew" in flaws:
        angle = rng.uniform(-5, 5)
        image = image.rotate(angle, Image.Resampling.BICUBIC, expand=True, fillcolor=ground)
    if "blur" in flaws:
        image = image.filter(ImageFilter.GaussianBlur(rng.uniform(0.5, 1.1) * dpi / 200))
    pixels = np.array(image, dtype=np.float32)
    if "shadow" in flaws:
        across = np.linspace(1, rng.uniform(0.65, 0.9), image.width)[:: rng.choice((1, -1))]
        down = np.linspace(1, rng.uniform(0.75, 1), image.height)[:: rng.choice((1, -1))]
        pixels *= np.outer(down, across)
    if "noise" in flaws:
        grain = np.random.default_rng(rng.getrandbits(32))
        pixels += grain.standard_normal(pixels.shape, np.float32) * rng.uniform(3, 11)
    return Image.fromarray(pixels.clip(0, 255).astype(np.uint8))
