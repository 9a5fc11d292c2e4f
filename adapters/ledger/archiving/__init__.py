"""From the ledger into the archive, and back out of it."""
