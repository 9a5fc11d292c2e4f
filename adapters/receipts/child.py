"""The process that decodes a receipt: its file on standard input, a `Receipt` on the output."""

import json
import math
import resource
import sys
from contextlib import suppress

from adapters.receipts.document import read_document
from adapters.receipts.limits import ReceiptLimits

_BASE_MEMORY = 2 * 2**30
_BYTES_A_PIXEL = 12


def main() -> None:
    limits = ReceiptLimits(**json.loads(sys.argv[1]))
    _confine(limits)
    sys.stdout.buffer.write(
        read_document(sys.stdin.buffer.read(), limits).model_dump_json().encode()
    )


def _confine(limits: ReceiptLimits) -> None:
    ceilings = {
        resource.RLIMIT_DATA: _BASE_MEMORY + _BYTES_A_PIXEL * limits.max_receipt_pixels,
        # The parent keeps the time. This ends a reader whose parent was killed.
        resource.RLIMIT_CPU: math.ceil(limits.max_receipt_seconds) + 1,
        resource.RLIMIT_CORE: 0,
    }
    for kind, ceiling in ceilings.items():
        with suppress(ValueError, OverflowError):  # The system's own ceiling is lower.
            resource.setrlimit(kind, (ceiling, ceiling))


if __name__ == "__main__":
    main()
