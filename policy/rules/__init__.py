"""From a line, its reading and the terms to a verdict."""
