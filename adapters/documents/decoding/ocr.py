"""Words from a grey picture, through RapidOCR. Importing this needs the `ocr` extra."""

import math
import re
from collections.abc import Sequence
from functools import cache
from importlib.resources import files
from typing import Any, NamedTuple

import numpy as np

from adapters.documents.decoding.geometry import (
    Array,
    cut_out,
    leveller,
    shrunk,
    tilt,
    turned,
    turned_back,
)
from adapters.documents.decoding.rows import PrintedWord
from policy.extras import from_extra

with from_extra("ocr"):
    import cv2
    import onnxruntime
    from rapidocr import RapidOCR

PIXELS_READ = 5_000_000
_PIXELS_SEARCHED = 750_000
_LEAST_TILT = 1.0
_LEGIBLE = 0.5
_CLEAR = 0.95
_LEAST_SURE_DIGIT = 0.7
_AMOUNT_OR_DATE = re.compile(r"\d[.,/-] ?\d|\d{3}")
_ZERO_FOR_O = re.compile(r"(?<![\d.,])0(?=[A-Za-z]{2})|(?<=[A-Za-z])0(?=[A-Za-z])")


class _Reading(NamedTuple):
    text: str
    confidence: float
    weakest_digit: float


def recognise(page: Array) -> list[PrintedWord]:
    given = shrunk(page, PIXELS_READ)
    page, boxes, degrees = _upright(given)
    if not len(boxes):
        return []
    level = leveller(page, boxes)
    readings = _read([cut_out(page, box) for box in boxes])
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


def _upright(page: Array) -> tuple[Array, Array, float]:
    """The page, the boxes of its text, and how far it was turned."""
    boxes, turn = _find_text(page), 0.0
    if len(boxes) and abs(degrees := tilt(boxes)) >= _LEAST_TILT:
        page, turn = turned(page, degrees), degrees
        boxes = _find_text(page)
    if len(boxes) and _is_upside_down(page, boxes):
        corner = np.array(page.shape[::-1]) - 1
        return np.rot90(page, 2).copy(), np.roll(corner - boxes, 2, axis=1), turn + 180
    return page, boxes, turn


def _is_upside_down(page: Array, boxes: Array) -> bool:
    samples = [cut_out(page, box) for box in boxes[:: len(boxes) // 5 + 1]]
    as_it_is = np.mean([each.confidence for each in _read(samples)])
    if as_it_is >= _CLEAR:
        return False
    flipped = _read([np.rot90(each, 2).copy() for each in samples])
    return bool(np.mean([each.confidence for each in flipped]) > as_it_is)


def _is_in_doubt(first: _Reading, page: Array, box: Array) -> bool:
    """A figure is read a second time, cut out differently, and must come out the same."""
    if not _AMOUNT_OR_DATE.search(first.text):
        return False
    (second,) = _read([cut_out(page, box, margin=0.3, stretch=1.25)])
    if re.findall(r"\d", first.text) != re.findall(r"\d", second.text):
        return True
    return min(first.weakest_digit, second.weakest_digit) < _LEAST_SURE_DIGIT


def _find_text(page: Array) -> Array:
    small = shrunk(page, _PIXELS_SEARCHED)
    if min(small.shape) < 32 or max(small.shape) > 50 * min(small.shape):
        return np.empty((0, 4, 2))
    found = _engine()(_in_colour(small), use_det=True, use_cls=False, use_rec=False)
    boxes = getattr(found, "boxes", None)
    return np.empty((0, 4, 2)) if boxes is None else np.array(boxes) * (len(page) / len(small))


def _read(cuttings: Sequence[Array]) -> list[_Reading]:
    # Its annotations do not describe what it returns.
    read: Any = _engine().recognize_txt([_in_colour(each) for each in cuttings])
    # A word such as "0pened" would put the figures beside it in doubt.
    texts = [_ZERO_FOR_O.sub("O", each) for each in read.txts]
    return [
        _Reading(text.strip(), score, _weakest_digit(text, letters.confs))
        for text, score, letters in zip(texts, read.scores, read.word_results, strict=True)
    ]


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
            "Rec.rec_batch_num": 1,
            # Each cutting is padded to this width. The default of 320 triples the cost of a figure.
            "Rec.rec_img_shape": [3, 48, 64],
            "Global.return_word_box": True,  # For each letter's confidence.
            "Global.use_preprocess_img": False,
            "Global.use_vertical_padding": False,
            "Global.log_level": "critical",
            "EngineConfig.onnxruntime.intra_op_num_threads": 1,
        }
    )
