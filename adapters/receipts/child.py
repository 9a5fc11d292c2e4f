"""The process that decodes a receipt: its file on standard input, a `Receipt` on the output."""

import json
import sys

from adapters.documents.decoding.process import confine
from adapters.receipts.document import read_document
from adapters.receipts.limits import ReceiptLimits


def main() -> None:
    limits = ReceiptLimits(**json.loads(sys.argv[1]))
    confine(pixels=limits.max_receipt_pixels, seconds=limits.max_receipt_seconds)
    sys.stdout.buffer.write(
        read_document(sys.stdin.buffer.read(), limits).model_dump_json().encode()
    )


if __name__ == "__main__":
    main()
