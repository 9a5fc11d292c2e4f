"""The commands. Each parses its arguments, calls a use case in `tasks`, and shows the outcome."""
