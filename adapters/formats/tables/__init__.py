"""Tables of expenses, one row a line, as claims."""
