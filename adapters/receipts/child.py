"""The process that decodes receipts: it answers each file with a `Receipt`."""

import json
import sys

from adapters.documents.decoding.process import serve
from adapters.receipts.document import read_document
from adapters.receipts.limits import ReceiptLimits


def main() -> None:
    limits = ReceiptLimits(**json.loads(sys.argv[1]))
    serve(
        lambda content: read_document(content, limits).model_dump_json().encode(),
        pixels=limits.max_receipt_pixels,
        seconds=limits.max_receipt_seconds,
    )


if __name__ == "__main__":
    main()
