"""Read one receipt in a process of its own, so that no file can stall or crash its caller."""

import json
import os
import subprocess
import sys
import threading
from dataclasses import asdict

from pydantic import ValidationError

from adapters.receipts.limits import ReceiptLimits
from adapters.receipts.media import media_type
from policy.claims.receipt import Receipt

# Each takes a core, and about 400 MB with OCR.
_readers = threading.BoundedSemaphore(min(os.cpu_count() or 1, 4))


def read_receipt(content: bytes, limits: ReceiptLimits) -> Receipt:
    """Never raises: a file that cannot be read is an unread receipt. Safe from many threads."""
    if len(content) > limits.max_receipt_bytes:
        return Receipt.unread(f"it is over {limits.max_receipt_bytes:,} bytes", may_change=True)
    if media_type(content) is None:
        return Receipt.unread("it is not a PDF, PNG, JPEG, TIFF or WebP file")
    try:
        with _readers:
            return Receipt.model_validate_json(_run_reader(content, limits))
    except subprocess.TimeoutExpired:
        why = f"reading it took over {limits.max_receipt_seconds:g} seconds"
    except (subprocess.CalledProcessError, ValidationError):
        why = "the process that read it stopped early, perhaps for lack of memory"
    except (OSError, OverflowError):
        why = "no process could be started to read it"
    return Receipt.unread(why, may_change=True)


def _run_reader(content: bytes, limits: ReceiptLimits) -> bytes:
    return subprocess.run(
        [sys.executable, "-P", "-m", "adapters.receipts.child", json.dumps(asdict(limits))],
        input=content,
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,  # A decoder's complaints may quote the receipt.
        env=_environment(),
        timeout=limits.max_receipt_seconds,
        check=True,
    ).stdout


def _environment() -> dict[str, str]:
    """Enough to find the code that this process runs, and none of its keys."""
    return {
        "PYTHONPATH": os.pathsep.join(filter(None, sys.path)),
        "OMP_NUM_THREADS": "1",
        "OPENBLAS_NUM_THREADS": "1",
        "OPENCV_FOR_THREADS_NUM": "1",
    }
