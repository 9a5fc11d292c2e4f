"""What people see of results, and what they record beside them."""
