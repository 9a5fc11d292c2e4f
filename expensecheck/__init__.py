"""Checks expense claims against a client's terms: a model reads, code decides."""
