"""Reads what a clause says: lexicons find mentions, which are then attached by position."""
