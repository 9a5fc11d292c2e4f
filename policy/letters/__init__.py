"""From what a client's documents say to draft terms. Models read; nothing here is one."""
