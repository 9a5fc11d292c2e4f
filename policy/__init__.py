"""What the check decides. Pure: no I/O, no clock, no queue."""

import policy.released  # noqa: F401
