"""Straightening a photographed page. A box is four corners, clockwise from the top left."""

import math
from collections.abc import Callable
from itertools import product
from typing import Any

import numpy as np
from numpy.typing import NDArray

from adapters.documents.decoding.rows import Box
from policy.extras import from_extra

with from_extra("ocr"):
    import cv2

Array = NDArray[Any]

_FAINTEST_INK = 30
_MOST_INK = 8_000
_SLOPE_STEP = 0.004
_COARSE_SLOPES = sorted(2 * _SLOPE_STEP * np.arange(-6, 7), key=abs)
_OWN_WEIGHT = 6
_BANDS = 256


def shrunk(page: Array, pixels: int) -> Array:
    scale = math.sqrt(pixels / page.size)
    if scale >= 1:
        return page
    size = [max(1, round(side * scale)) for side in page.shape[::-1]]
    return cv2.resize(page, size, interpolation=cv2.INTER_AREA)


def darkened(page: Array) -> Array:
    """With the paper white, in shadow too, and faded ink black."""
    paper = cv2.blur(cv2.dilate(page, np.ones((25, 25), np.uint8)), (25, 25))
    even = cv2.divide(page, paper, scale=255)
    ink, blank = np.quantile(even, [0.005, 0.5])
    shades = np.interp(np.arange(256), [min(ink, blank - _FAINTEST_INK), blank], [0, 255])
    return cv2.LUT(even, shades.astype(np.uint8))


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


def turned_back(box: Array, degrees: float, page: Array, given: Array) -> Box:
    """Where a box of `page`, which is `given` turned by `degrees`, lies on `given`."""
    turn = cv2.getRotationMatrix2D((0, 0), -degrees, 1)[:, :2]
    corners = (box - np.array(page.shape[::-1]) / 2) @ turn.T / given.shape[::-1] + 0.5
    (left, top), (right, bottom) = corners.min(axis=0).tolist(), corners.max(axis=0).tolist()
    return left, top, right, bottom


def cut_out(page: Array, box: Array, *, margin: float = 0, stretch: float = 1) -> Array:
    """A box's content, level. The margin is a share of its height, added at both ends."""
    width, height = (max(1, round(math.dist(box[0], box[corner]))) for corner in (1, 3))
    left, right = margin * height, margin * height + width * stretch
    corners = np.array([[left, 0], [right, 0], [left, height]], dtype=np.float32)
    matrix = cv2.getAffineTransform(box[[0, 1, 3]].astype(np.float32), corners)
    size = (math.ceil(right + left), height)
    return cv2.warpAffine(
        page, matrix, size, flags=cv2.INTER_CUBIC, borderMode=cv2.BORDER_REPLICATE
    )


def leveller(page: Array, boxes: Array) -> Callable[[float, float], float]:
    """A function from a point to the height of its line of text.

    Perspective leaves one slope at the top of a page and another at the foot, enough to put an
    amount beside the wrong label. The right pair gathers the ink into the sharpest lines.
    """
    xs, ys, owners = _ink(page, boxes)
    centre, (top, foot) = boxes[..., 0].mean(), (boxes[..., 1].min(), boxes[..., 1].max())

    def level(x: Any, y: Any, slopes: tuple[float, float]) -> Any:
        return y - (x - centre) * (slopes[0] + (slopes[1] - slopes[0]) * (y - top) / (foot - top))

    def sharpness(slopes: tuple[float, float]) -> float:
        heights = level(xs, ys, slopes)
        bands = (heights - heights.min(initial=0)).astype(int)
        # Without weights, slopes that merely squeeze the ink together would look sharp.
        weights = np.sqrt(np.abs(level(xs, ys + 1, slopes) - heights))
        # Columns also line up one row apart. Only the ink within a box tells the true slope.
        within_boxes = _peakedness(owners * _BANDS + bands % _BANDS, weights)
        return _peakedness(bands, weights) + _OWN_WEIGHT * within_boxes

    at_top, at_foot = max(product(_COARSE_SLOPES, _COARSE_SLOPES), key=sharpness)
    nudges = np.array([0, -_SLOPE_STEP, _SLOPE_STEP])
    best = max(product(at_top + nudges, at_foot + nudges), key=sharpness)
    return lambda x, y: float(level(x, y, best))


def _peakedness(bands: Array, weights: Array) -> float:
    return float(np.square(np.bincount(bands, weights)).sum())


def _ink(page: Array, boxes: Array) -> tuple[Array, Array, Array]:
    """The x, the y and the box's number of a sample of the dark pixels in boxes."""
    owners = np.zeros(page.shape, np.int32)
    for number, box in enumerate(boxes, start=1):
        cv2.fillConvexPoly(owners, box.astype(np.int32), [number])
    darkness = cv2.blur(page, (31, 31)).astype(np.int16) - cv2.blur(page, (3, 3))
    ys, xs = np.nonzero((owners > 0) & (darkness > np.quantile(darkness[owners > 0], 0.7)))
    step = len(xs) // _MOST_INK + 1
    xs, ys = xs[::step], ys[::step]
    # Whole-number heights would make the slope of zero look sharper than it is.
    return xs, ys + np.random.default_rng(0).random(len(ys)), owners[ys, xs]
