"""The columns of a table that only the audit checks use."""
