"""Telling other systems what has happened: a feed to read, and web hooks that push it."""
