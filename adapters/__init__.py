"""The outside world: file formats, readers and the Redis store."""
