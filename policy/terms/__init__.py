"""What a client's terms can say. They know the audit checks' parameters, but not the checks."""
