"""Commands that `expensecheck` finds by entry point."""
