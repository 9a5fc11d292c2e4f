"""A batch of real receipts beside the first release, and the memory that a large photo takes."""

import json
from collections.abc import Iterator, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

from PIL import Image

from evals.bench.figures import AtMost, Measurement, print_figures
from evals.receipts.real import FOLDER, real_receipts
from evals.release import FIRST_RELEASE, Release

_BATCH = 12
_PHOTO = (6000, 8000)
_MOST_MEGABYTES = AtMost(1000)
# Exit handlers run last to first, so this one counts the children that were kept to the end.
_PROGRAM = """
import atexit, json, pathlib, resource, sys, time

@atexit.register
def report():
    used = resource.getrusage(resource.RUSAGE_CHILDREN)
    print(json.dumps([used.ru_utime + used.ru_stime + time.process_time(), used.ru_maxrss, read]))

from adapters.receipts import ReceiptLimits, read_receipt
files = (pathlib.Path(name).read_bytes() for name in sys.argv[1:])
limits = ReceiptLimits(max_receipt_seconds=600)  # A timeout would understate the cost.
read = sum(bool(read_receipt(each, limits).read_by) for each in files)
"""


def measure(folder: Path = FOLDER, batch: int = _BATCH) -> Iterator[Measurement]:
    files = [folder.resolve() / x.file for x in real_receipts(folder, sealed=False)[:batch]]
    present = Release(Path(__file__).parents[2])
    with TemporaryDirectory() as scratch:
        before, _, read_before = _cost(Release.unpacked(Path(scratch, "release")), files)
        now, peak, read = _cost(present, files)
        photo = Path(scratch, "photo.jpg")
        Image.open(files[0]).convert("RGB").resize(_PHOTO).save(photo)
        _, photo_peak, photos_read = _cost(present, [photo])
    yield Measurement(f"receipts read of {len(files)}, {FIRST_RELEASE}", read_before)
    yield Measurement(f"receipts read of {len(files)}", read)
    yield Measurement(f"processor seconds a receipt, {FIRST_RELEASE}", before / len(files))
    yield Measurement("processor seconds a receipt", now / len(files))
    yield Measurement(f"processor time / that of {FIRST_RELEASE}", now / before, AtMost(1 / 3))
    yield Measurement("peak MB, the batch", peak, _MOST_MEGABYTES)
    yield Measurement("48-megapixel photos read of 1", photos_read)
    yield Measurement("peak MB, a 48-megapixel JPEG", photo_peak, _MOST_MEGABYTES)


def _cost(code: Release, files: Sequence[Path]) -> tuple[float, float, int]:
    """Processor seconds, the peak megabytes of the largest child, and how many were read."""
    seconds, kibibytes, read = json.loads(code.python("-c", _PROGRAM, *map(str, files)))
    return seconds, kibibytes * 1024 / 1e6, read


if __name__ == "__main__":
    figures = list(measure())
    print_figures(figures)
    raise SystemExit(any(figure.missed for figure in figures))
