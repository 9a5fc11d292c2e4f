"""Concur's formats: Expense v4 JSON and the Standard Accounting Extract."""
