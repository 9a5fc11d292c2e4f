"""The HTTP API and the review board: thin layers over the use cases in `tasks`."""
