"""The outside world: file formats, readers, receipts and the ledger in Redis."""

import os

import policy.released  # noqa: F401

# ONNX Runtime starts its telemetry, and leaves a file behind, as soon as it is imported.
os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
