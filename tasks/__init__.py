"""Use cases: checking a claim, and what moves claims through the service."""

import policy.released  # noqa: F401
