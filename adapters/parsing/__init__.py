"""From text to values, whichever file or receipt the text came from."""
