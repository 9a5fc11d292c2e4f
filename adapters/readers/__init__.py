"""Readers supply two values for each line: what it was, and how many units it covers."""
