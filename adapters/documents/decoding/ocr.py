"""Words from a grey picture, through RapidOCR. Importing this needs the `ocr` extra."""

import math
import re
from collections.abc import Iterable, Sequence
from functools import cache
from importlib.resources import files
from statistics import fmean
from typing import Any, NamedTuple

import numpy as np

from adapters.documents.decoding.geometry import (
    Array,
    cut_out,
    darkened,
    leveller,
    shrunk,
    tilt,
    turned,
    turned_back,
)
from adapters.documents.decoding.pages import Search
from adapters.documents.decoding.rows import PrintedWord
from policy.extras import from_extra

with from_extra("ocr"):
    import cv2
    import onnxruntime
    from rapidocr import RapidOCR

PIXELS_READ = 5_000_000
_LEAST_TILT = 1.0
_LEGIBLE = 0.5
_CLEAR = 0.95
_LEAST_SURE_DIGIT = 0.7
_CERTAIN_DIGIT = 0.99
_AMOUNT_OR_DATE = re.compile(r"\d[.,/-] ?\d|\d{3}")
_CUT_SHORT = re.compile(r"^[.,]\d|\d[.,]\d?$")
_ZERO_FOR_O = re.compile(r"(?<![\d.,])0(?=[A-Za-z]{2})|(?<=[A-Za-z])0(?=[A-Za-z])")


class _Reading(NamedTuple):
    text: str
    confidence: float
    weakest_digit: float


def recognise(page: Array, *, search: Search) -> list[PrintedWord]:
    given = shrunk(page, PIXELS_READ)
    page, boxes, degrees = _level(darkened(given) if search is Search.CLOSE else given, search)
    if not len(boxes):
        return []
    is_upside_down, samples = _sample(page, boxes)
    if is_upside_down:
        corner = np.array(page.shape[::-1]) - 1
        page, boxes = np.rot90(page, 2).copy(), np.roll(corner - boxes, 2, axis=1)
        degrees += 180
    level = leveller(page, boxes)
    readings = [samples.get(index) or _read(cut_out(page, box)) for index, box in enumerate(boxes)]
    return [
        PrintedWord(
            reading.text,
            left=float(box[:, 0].min()),
            right=float(box[:, 0].max()),
            middle=level(*box.mean(axis=0)),
            height=math.dist(box[0], box[3]),
            by_ocr=True,
            in_doubt=_is_in_doubt(reading, page, box),
            box=turned_back(box, degrees, page, given),
        )
        for box, reading in zip(boxes, readings, strict=True)
        if reading.text and reading.confidence >= _LEGIBLE
    ]


def _level(page: Array, search: Search) -> tuple[Array, Array, float]:
    """The page with its lines level, the boxes of its text, and how far it was turned."""
    boxes = _find_text(page, search)
    if not len(boxes) or abs(degrees := tilt(boxes)) < _LEAST_TILT:
        return page, boxes, 0
    page = turned(page, degrees)
    return page, _find_text(page, search), degrees


def _sample(page: Array, boxes: Array) -> tuple[bool, dict[int, _Reading]]:
    """Whether the page is upside down, and what a few boxes say the right way up, by index."""
    indexes = range(0, len(boxes), len(boxes) // 5 + 1)
    cuttings = {index: cut_out(page, boxes[index]) for index in indexes}
    as_it_is = {index: _read(each) for index, each in cuttings.items()}
    if _confidence(as_it_is.values()) >= _CLEAR:
        return False, as_it_is
    flipped = {index: _read(np.rot90(each, 2).copy()) for index, each in cuttings.items()}
    is_upside_down = _confidence(flipped.values()) > _confidence(as_it_is.values())
    return is_upside_down, flipped if is_upside_down else as_it_is


def _confidence(readings: Iterable[_Reading]) -> float:
    return fmean(each.confidence for each in readings)


def _is_in_doubt(first: _Reading, page: Array, box: Array) -> bool:
    """A figure that is not certain is cut out differently, and must read the same again."""
    if not _AMOUNT_OR_DATE.search(first.text):
        return False
    if first.weakest_digit < _LEAST_SURE_DIGIT:
        return True
    if first.weakest_digit >= _CERTAIN_DIGIT and not _CUT_SHORT.search(first.text):
        return False
    second = _read(cut_out(page, box, margin=0.3, stretch=1.25))
    if re.findall(r"\d", first.text) != re.findall(r"\d", second.text):
        return True
    return second.weakest_digit < _LEAST_SURE_DIGIT


def _find_text(page: Array, search: Search) -> Array:
    small = shrunk(page, search.value)
    if min(small.shape) < 32 or max(small.shape) > 50 * min(small.shape):
        return np.empty((0, 4, 2))
    found = _engine()(_in_colour(small), use_det=True, use_cls=False, use_rec=False)
    boxes = getattr(found, "boxes", None)
    return np.empty((0, 4, 2)) if boxes is None else np.array(boxes) * (len(page) / len(small))


def _read(cutting: Array) -> _Reading:
    # Its annotations do not describe what it returns.
    read: Any = _engine().recognize_txt([_in_colour(cutting)])
    # A word such as "0pened" would put the figures beside it in doubt.
    text = _ZERO_FOR_O.sub("O", read.txts[0])
    return _Reading(text.strip(), read.scores[0], _weakest_digit(text, read.word_results[0].confs))


def _weakest_digit(text: str, confidences: Sequence[float]) -> float:
    pairs = zip(text, confidences, strict=False)
    return min((confidence for letter, confidence in pairs if letter.isdigit()), default=1)


def _in_colour(grey: Array) -> Array:
    return cv2.cvtColor(grey, cv2.COLOR_GRAY2BGR)


@cache
def _engine() -> RapidOCR:
    onnxruntime.disable_telemetry_events()
    # Given the files that its wheel carries, RapidOCR downloads nothing.
    models = files("rapidocr") / "models"
    return RapidOCR(
        params={
            "Det.model_path": str(models / "PP-OCRv6_det_small.onnx"),
            "Rec.model_path": str(models / "PP-OCRv6_rec_small.onnx"),
            "Det.limit_side_len": 320,
            # Each cutting is padded to this width. The default of 320 triples the cost of a figure.
            "Rec.rec_img_shape": [3, 48, 64],
            "Global.return_word_box": True,  # For each letter's confidence.
            "Global.use_preprocess_img": False,
            "Global.use_vertical_padding": False,
            "Global.log_level": "critical",
            "EngineConfig.onnxruntime.intra_op_num_threads": 1,
            # To ask the system for memory at each layer nearly doubles the cost of a search.
            "EngineConfig.onnxruntime.enable_cpu_mem_arena": True,
        }
    )
