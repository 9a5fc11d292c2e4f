"""Use cases: checking a claim, and what moves claims through the service."""
