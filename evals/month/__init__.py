"""A generated month of claims with planted cases and near misses, to measure the audit checks."""
