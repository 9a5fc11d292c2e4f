"""What the check decides. Pure: no I/O, no clock, no queue."""
