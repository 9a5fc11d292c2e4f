"""Straightening a photographed page. A box is four corners, clockwise from the top left."""

import math
from collections.abc import Callable
from itertools import product
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]

_MOST_INK = 20_000
_SLOPES = sorted(np.linspace(-0.04, 0.04, 21), key=abs)


def shrunk(page: Array, pixels: int) -> Array:
    scale = math.sqrt(pixels / page.size)
    if scale >= 1:
        return page
    size = [max(1, round(side * scale)) for side in page.shape[::-1]]
    return cv2.resize(page, size, interpolation=cv2.INTER_AREA)


def tilt(boxes: Array) -> float:
    """The degrees by which the lines of text run downhill, from -45 to 135."""
    across, down = boxes[:, 1] - boxes[:, 0], boxes[:, 3] - boxes[:, 0]
    is_wide = np.hypot(*across.T) >= np.hypot(*down.T)
    lines = np.where(is_wide[:, None], across, down)
    degrees = (np.degrees(np.arctan2(lines[:, 1], lines[:, 0])) + 45) % 180 - 45
    return float(np.quantile(degrees, 0.5, weights=np.hypot(*lines.T), method="inverted_cdf"))


def turned(page: Array, degrees: float) -> Array:
    """Anticlockwise, on a sheet large enough to keep the corners."""
    size = np.array(page.shape[::-1])
    matrix = cv2.getRotationMatrix2D((size / 2).tolist(), degrees, 1)
    new_size = np.abs(matrix[:, :2]) @ size
    matrix[:, 2] += (new_size - size) / 2
    paper = [float(np.median(page))]
    sheet = np.ceil(new_size).astype(int).tolist()
    return cv2.warpAffine(page, matrix, sheet, flags=cv2.INTER_CUBIC, borderValue=paper)


def cut_out(page: Array, box: Array, *, margin: float = 0, stretch: float = 1) -> Array:
    """A box's content, level. The margin is a share of its height, added at both ends."""
    width, height = (max(1, round(math.dist(box[0], box[corner]))) for corner in (1, 3))
    left, width = margin * height, width * stretch
    corners = np.array([[left, 0], [left + width, 0], [left, height]], dtype=np.float32)
    matrix = cv2.getAffineTransform(box[[0, 1, 3]].astype(np.float32), corners)
    size = (math.ceil(width + 2 * left), height)
    return cv2.warpAffine(
        page, matrix, size, flags=cv2.INTER_CUBIC, borderMode=cv2.BORDER_REPLICATE
    )


def leveller(page: Array, boxes: Array) -> Callable[[float, float], float]:
    """A function from a point to the height of its line of text.

    Perspective leaves one slope at the top of a page and another at the foot, enough to put an
    amount beside the wrong label. The right pair gathers the ink into the sharpest lines.
    """
    xs, ys = _ink(page, boxes)
    centre, (top, foot) = boxes[..., 0].mean(), (boxes[..., 1].min(), boxes[..., 1].max())

    def level(x: Any, y: Any, slopes: tuple[float, float]) -> Any:
        return y - (x - centre) * (slopes[0] + (slopes[1] - slopes[0]) * (y - top) / (foot - top))

    def sharpness(slopes: tuple[float, float]) -> int:
        heights = level(xs, ys, slopes)
        return int(np.square(np.bincount((heights - heights.min(initial=0)).astype(int))).sum())

    best = max(product(_SLOPES, repeat=2), key=sharpness)
    return lambda x, y: float(level(x, y, best))


def _ink(page: Array, boxes: Array) -> tuple[Array, Array]:
    inside = np.zeros_like(page)
    for box in boxes:
        cv2.fillConvexPoly(inside, box.astype(np.int32), [1])
    dark = cv2.adaptiveThreshold(page, 1, cv2.ADAPTIVE_THRESH_MEAN_C, cv2.THRESH_BINARY_INV, 31, 15)
    ys, xs = np.nonzero(dark & inside)
    step = len(xs) // _MOST_INK + 1
    # Whole-number heights would make the slope of zero look sharper than it is.
    return xs[::step], ys[::step] + np.random.default_rng(0).random(len(ys[::step]))
