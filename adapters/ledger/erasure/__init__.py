"""Taking claims out of Redis before their time: a discarded one, or all of a person's."""
