"""Decode a file in a process of its own, so that no file can stall or crash its caller."""

import json
import math
import os
import resource
import subprocess
import sys
import threading
from contextlib import suppress

from adapters.documents.decoding.pages import UnreadableError

STOPPED_EARLY = "the process that read it stopped early, perhaps for lack of memory"

_BASE_MEMORY = 2 * 2**30
_BYTES_A_PIXEL = 12
# Each takes a core, and about 400 MB with OCR.
_children = threading.BoundedSemaphore(min(os.cpu_count() or 1, 4))


def run_child(module: str, request: object, content: bytes, *, seconds: float) -> bytes:
    """What `module` writes, given `request` as a JSON argument and `content` as its input."""
    try:
        with _children:
            return subprocess.run(
                [sys.executable, "-P", "-m", module, json.dumps(request)],
                input=content,
                stdout=subprocess.PIPE,
                stderr=subprocess.DEVNULL,  # A decoder's complaints may quote the file.
                env=_environment(),
                timeout=seconds,
                check=True,
            ).stdout
    except subprocess.TimeoutExpired:
        why = f"reading it took over {seconds:g} seconds"
    except subprocess.CalledProcessError:
        why = STOPPED_EARLY
    except (OSError, OverflowError):
        why = "no process could be started to read it"
    raise UnreadableError(why, may_change=True)


def confine(*, pixels: int, seconds: float) -> None:
    """A child calls this before it looks at its input."""
    ceilings = {
        resource.RLIMIT_DATA: _BASE_MEMORY + _BYTES_A_PIXEL * pixels,
        # The parent keeps the time. This ends a child whose parent was killed.
        resource.RLIMIT_CPU: math.ceil(seconds) + 1,
        resource.RLIMIT_CORE: 0,
    }
    for kind, ceiling in ceilings.items():
        with suppress(ValueError, OverflowError):  # The system's own ceiling is lower.
            resource.setrlimit(kind, (ceiling, ceiling))


def _environment() -> dict[str, str]:
    """Enough to find the code that this process runs, and none of its keys."""
    return {
        "PYTHONPATH": os.pathsep.join(filter(None, sys.path)),
        "OMP_NUM_THREADS": "1",
        "OPENBLAS_NUM_THREADS": "1",
        "OPENCV_FOR_THREADS_NUM": "1",
    }
