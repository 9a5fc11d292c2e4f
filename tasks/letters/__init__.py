"""Use cases of a client's documents: draft the terms, and ask a question."""
