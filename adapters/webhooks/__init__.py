"""Calling a web hook: which addresses may be called, and the signed request."""
