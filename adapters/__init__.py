"""The outside world: file formats, readers, receipts and the ledger in Redis."""

import policy.released  # noqa: F401
